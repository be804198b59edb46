#pragma once

#include <mutex>
#include <string>

#include "tools/stopwatch.h"

namespace tuff::tools {

/// A line on standard error. On a terminal it is redrawn in place; in a log it is added every few seconds.
class Progress {
 public:
  /// With a unit, such as "chunks", it also shows a rate.
  Progress(std::string activity, double total, std::string unit = "");
  ~Progress();

  /// Any thread may call this.
  void advance(double amount);
  /// To standard output, at once, and clear of the line.
  void print(std::string_view results);

 private:
  std::string activity_;
  double total_;
  std::string unit_;
  bool isTerminal_;
  Stopwatch stopwatch_;
  std::mutex mutex_;
  double done_ = 0;
  double shownAt_ = 0;
};

}  // namespace tuff::tools
