#include "frontend/game.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace tuff::frontend {
namespace {

struct Release {
  int format;
  std::string_view name;
};

constexpr auto kReleases = std::to_array<Release>({{10, "1.19"},
                                                   {12, "1.19.4"},
                                                   {15, "1.20"},
                                                   {18, "1.20.2"},
                                                   {26, "1.20.3"},
                                                   {41, "1.20.5"},
                                                   {48, "1.21"},
                                                   {57, "1.21.2"},
                                                   {61, "1.21.4"},
                                                   {71, "1.21.5"},
                                                   {80, "1.21.6"},
                                                   {81, "1.21.7"},
                                                   {88, "1.21.9"},
                                                   {94, "1.21.11"},
                                                   {101, "26.1"},
                                                   {107, "26.2"}});

}  // namespace

Game Game::ofFormat(int format, const Location& location) {
  if (format < kReleases.front().format || format > kReleases.back().format) {
    const bool isOlder = format < kReleases.front().format;
    throw InputError(location,
                     fmt::format("data format {} is for a game {} {}", format, isOlder ? "before" : "after",
                                 (isOlder ? kReleases.front() : kReleases.back()).name),
                     fmt::format("Tuff reads games {} to {}; if the pack works in one of them, name it with --game",
                                 kReleases.front().name, kReleases.back().name));
  }
  return {.format = format, .isAssumed = false};
}

std::string_view releaseOf(int format) {
  return std::prev(std::ranges::upper_bound(kReleases, format, {}, &Release::format))->name;
}

}  // namespace tuff::frontend
