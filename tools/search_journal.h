#pragma once

#include <fstream>
#include "tools/resuming.h"
#include "tools/stopwatch.h"

namespace tuff::tools {

/// What a search has found so far, beside the file that it will become. After a line that describes the search come
/// lines of results, and now and then one that tells how many seeds they cover. Its members throw `InputError`.
class SearchJournal {
 public:
  /// Carries on from an earlier run, if there was one.
  SearchJournal(const std::filesystem::path& output, const Description& search);

  /// As of when it was opened.
  uint64_t seedsTried() const { return seedsTried_; }
  uint64_t seedsFound() const { return seedsFound_; }

  void add(std::string_view lines, uint64_t seedsTried);
  /// Writes the results to their file, and removes the journal.
  void finish();

 private:
  std::filesystem::path output_;
  std::filesystem::path path_;
  std::optional<Claim> claim_;
  std::ofstream file_;
  uint64_t seedsTried_ = 0;
  uint64_t seedsFound_ = 0;
  Stopwatch sinceMark_;
};

}  // namespace tuff::tools
