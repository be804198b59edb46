#include <fmt/format.h>

#include <algorithm>

#include "explain/explanation.h"

namespace tuff::explain {
namespace {

using Cells = std::vector<std::string>;

/// With commas between its thousands.
std::string count(const Report& number) {
  const double value = number;
  if (std::abs(value) < 10 || std::abs(value) > 1e15) return fmt::format("{:.2g}", value);
  std::string digits = fmt::format("{:.0f}", std::abs(value));
  for (auto place = std::ssize(digits) - 3; place > 0; place -= 3) digits.insert(place, ",");
  return value < 0 ? "-" + digits : digits;
}

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }
std::string word(const Report& text) {
  return text.is_null() || text == "" ? "-" : frontend::withoutControls(text.get<std::string>());
}

std::string placesOf(const Report& node) {
  const Report& places = node["places"];
  return shortPlace(places[0]) + (places.size() > 1 ? fmt::format(" and {} more like it", places.size() - 1) : "");
}

/// A heading that starts with > puts its column to the right.
std::string table(const Cells& headings, const Report& entries, const std::function<Cells(const Report&)>& cellsOf,
                  size_t most = 12) {
  if (entries.empty()) return "";
  std::vector<Cells> rows(1);
  for (const std::string& heading : headings) rows[0].push_back(heading.substr(heading.starts_with('>') ? 1 : 0));
  for (size_t i = 0; i < std::min(entries.size(), most); ++i) rows.push_back(cellsOf(entries[i]));
  std::string text;
  for (const Cells& row : rows) {
    for (size_t column = 0; column < row.size(); ++column) {
      const size_t width =
          std::ranges::max(rows, {}, [&](const Cells& other) { return other[column].size(); })[column].size();
      text += headings[column].starts_with('>')
                  ? fmt::format("  {:>{}}", row[column], width)
                  : fmt::format("  {:<{}}", row[column], column + 1 < row.size() ? width : 1);
    }
    text += '\n';
  }
  return text +
         (entries.size() > most ? fmt::format("  and {} more, which --json lists\n", entries.size() - most) : "");
}

Cells costCells(const Report& row) {
  const Report& range = row["range"];
  return {
      percent(row["share"]), count(row["samples_per_chunk"]), word(row["stage"]), word(row["axes"]),
      range.is_null() ? "unbounded" : fmt::format("{:.3g} to {:.3g}", range[0].get<double>(), range[1].get<double>())};
}

std::string formatCosts(const Report& report) {
  std::string text =
      fmt::format("{} takes Tuff about {:.0f} us for the solid blocks of a chunk. Samples are for one chunk.\n",
                  word(report["function"]), report["us_per_chunk"].get<double>());
  text += "\nStages. What depends on fewer axes is hoisted into those of columns and rows.\n";
  text += table({">share", ">samples", ">ops", "stage"}, report["stages"], [](const Report& row) {
    return Cells{percent(row["share"]), count(row["samples_per_chunk"]), count(row["ops"]), word(row["name"])};
  });
  text += "\nNamed functions. The total includes their share of those that they use.\n";
  text += table({">share", ">samples", "stage", "axes", "range", ">total", "name"}, report["functions"],
                [](const Report& row) {
                  Cells cells = costCells(row);
                  cells.insert(cells.end(), {percent(row["total_share"]), word(row["name"])});
                  return cells;
                });
  text += "\nLines\n";
  return text + table({">share", ">samples", "stage", "axes", "range", "what", "place"}, report["lines"],
                      [](const Report& row) {
                        Cells cells = costCells(row);
                        cells.insert(cells.end(), {word(row["type"]), shortPlace(row["place"])});
                        return cells;
                      });
}

std::string formatSavings(const Report& report) {
  const Report& merged = report["merged"];
  const Report& pruned = report["pruned"];
  std::string text = fmt::format("\nMerged: {} nodes as written are {} distinct ones.\n", count(merged["written"]),
                                 count(merged["distinct"]));
  text += table({"what", "place"}, merged["repeated"],
                [](const Report& row) { return Cells{word(row["type"]), placesOf(row)}; });
  text += fmt::format("\nFolded: {} to a constant, or away.\n", report["folded"].size());
  text += table({"into", "what", "place"}, report["folded"], [](const Report& row) {
    return Cells{row["value"].is_null() ? "nothing" : fmt::format("{:.6g}", row["value"].get<double>()),
                 word(row["type"]), shortPlace(row["place"])};
  });
  text += fmt::format("\nPruned: of {} blocks, {} are evaluated", count(pruned["blocks"]),
                      count(pruned["blocks_evaluated"]));
  if (pruned["corners"] > 0)
    text += fmt::format(", and of {} corners, {}", count(pruned["corners"]), count(pruned["corners_evaluated"]));
  return text + fmt::format(". The game's noises take {} samples, and guards spare {} more.\n",
                            count(pruned["noise_samples"]), count(pruned["noise_samples_guarded_away"]));
}

Cells adviceCells(const Report& row) {
  const Report& at = row["at"];
  const std::string around = fmt::format("around {} at {}", word(at["type"]), placesOf(at));
  const std::string what =
      row["action"] == "delete" ? fmt::format("delete the {} at {}", word(row["marker"]), placesOf(at))
      : row["action"] == "add"  ? fmt::format("add {} {}", word(row["marker"]), around)
                                : fmt::format("move the {} at {}: make it {} {}", word(row["from"]["type"]),
                                              placesOf(row["from"]), word(row["marker"]), around);
  return {count(row["predicted_saving"]), count(row["counted_saving"]), row["changes_values"] ? "CHANGE" : "same",
          what};
}

std::string formatGame(const Report& game) {
  if (game.contains("unmodelled"))
    return fmt::format("\nThe game's own evaluator is left out: {}.\n", word(game["unmodelled"]));
  std::string text = fmt::format("\nThe game's own evaluator takes {} samples of noise for a chunk.\n",
                                 count(game["samples_per_chunk"]));
  Report markers = game["markers"];
  std::stable_sort(markers.begin(), markers.end(),
                   [](const Report& a, const Report& b) { return a["samples"] > b["samples"]; });
  text += table({">samples", ">spared", ">asks", ">hits", "marker", "place"}, markers, [](const Report& row) {
    return Cells{
        count(row["samples"]), count(row["spared"]),
        count(row["asks"]),    row["asks"] > 0 ? percent(row["hits"].get<double>() / row["asks"].get<double>()) : "-",
        word(row["type"]),     placesOf(row)};
  });
  if (game["advice"].empty()) return text + "\nNo change of its markers would save 1% of them.\n";
  text += fmt::format(
      "\nAdvice, with the samples that each step saves; 0 is for a marker that does nothing.\nWith those that keep the "
      "values, a chunk takes {}.\n",
      count(game["samples_after_neutral_advice"]));
  return text + table({">predicted", ">counted", "values", "change"}, game["advice"], adviceCells, SIZE_MAX);
}

}  // namespace

std::string formatReport(const Report& report) {
  return formatCosts(report) + formatSavings(report) + formatGame(report["in_game"]);
}

}  // namespace tuff::explain
