#include "explain/places.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include "frontend/schema.h"

namespace tuff::explain {

Report describe(const frontend::Location& place) {
  const auto known = [](int count) { return count > 0 ? Report(count) : Report(); };
  return {{"file", place.file ? Report(*place.file) : Report()},
          {"line", known(place.line)},
          {"column", known(place.column)},
          {"path", place.path.empty() ? Report() : Report(place.path)}};
}

std::string describe(const frontend::SourceNode& node) {
  using enum frontend::FunctionType;
  if (node.type == Reference || node.type == Library) return node.name;
  if (node.type == Term || node.type == Derivative) return "library";
  if (node.type == CacheOnce && !node.numbers.empty()) return "modded type";
  return std::string(frontend::schemaOf(node.type).name) + (namesNoise(node) ? " " + node.name : "");
}

std::string shortPlace(const Report& place) {
  if (place["file"].is_null()) return "-";
  std::string file = place["file"];
  if (const size_t data = file.rfind("data/"); data != std::string::npos && file.ends_with(".json")) {
    file.erase(0, data + 5);
    RE2::Replace(&file, "/worldgen/(density_function/)?", ":");
  }
  return frontend::withoutControls(place["line"].is_null() ? file
                                                           : fmt::format("{}:{}", file, place["line"].get<int>()));
}

std::string textOf(const Report& report) { return report.dump(2, ' ', false, Report::error_handler_t::replace); }

}  // namespace tuff::explain
