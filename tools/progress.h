#pragma once

#include <cstdint>
#include <mutex>
#include <string>

#include "tools/stopwatch.h"

namespace tuff::tools {

/// A line on standard error. On a terminal it is redrawn in place; in a log it is added every few seconds.
class Progress {
 public:
  Progress(std::string activity, int64_t total);
  ~Progress();

  /// Any thread may call this.
  void advance(int64_t amount);

 private:
  std::string activity_;
  int64_t total_;
  bool isTerminal_;
  Stopwatch stopwatch_;
  std::mutex mutex_;
  int64_t done_ = 0;
  double shownAt_ = 0;
};

}  // namespace tuff::tools
