#include "tools/progress.h"

#include <fmt/format.h>
#include <unistd.h>

namespace tuff::tools {
namespace {

constexpr const char* kClearLine = "\r\x1b[K";

}  // namespace

Progress::Progress(std::string activity, int64_t total)
    : activity_(std::move(activity)), total_(total), isTerminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (isTerminal_) std::fputs(kClearLine, stderr);
}

void Progress::advance(int64_t amount) {
  const std::scoped_lock lock(mutex_);
  done_ += amount;
  const double now = stopwatch_.seconds();
  if (now - shownAt_ < (isTerminal_ ? 0.1 : 5)) return;
  shownAt_ = now;
  const double share = static_cast<double>(done_) / static_cast<double>(total_);
  fmt::print(stderr, "{}{} {:.0f}%, {:.0f} s left{}", isTerminal_ ? kClearLine : "", activity_, 100 * share,
             now / share - now, isTerminal_ ? "" : "\n");
}

}  // namespace tuff::tools
