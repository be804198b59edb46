#include "tools/progress.h"

#include <fmt/format.h>
#include <unistd.h>
#include <system_error>

namespace tuff::tools {
namespace {

constexpr const char* kClearLine = "\r\x1b[K";

std::string roughly(double seconds) {
  for (const auto& [unit, length] : {std::pair("days", 86400), {"h", 3600}, {"min", 60}}) {
    if (seconds >= 3 * length) return fmt::format("{:.0f} {}", seconds / length, unit);
  }
  return fmt::format("{:.0f} s", seconds);
}

}  // namespace

Progress::Progress(std::string activity, double total, std::string unit)
    : activity_(std::move(activity)), total_(total), unit_(std::move(unit)), isTerminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (isTerminal_) std::fputs(kClearLine, stderr);
}

void Progress::advance(double amount) {
  const std::scoped_lock lock(mutex_);
  done_ += amount;
  const double now = stopwatch_.seconds();
  if (now - shownAt_ < (isTerminal_ ? 0.1 : 5)) return;
  shownAt_ = now;
  const std::string rate = unit_.empty() ? "" : fmt::format("{:.0f} {} a second, ", done_ / now, unit_);
  fmt::print(stderr, "{}{} {:.0f}%, {}{} left{}", isTerminal_ ? kClearLine : "", activity_, 100 * done_ / total_, rate,
             roughly(now * total_ / done_ - now), isTerminal_ ? "" : "\n");
}

void Progress::print(std::string_view results) {
  const std::scoped_lock lock(mutex_);
  if (isTerminal_) std::fputs(kClearLine, stderr);
  fmt::print("{}", results);
  if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), "cannot write the results");
}

}  // namespace tuff::tools
