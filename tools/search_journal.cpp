#include "tools/search_journal.h"

#include <fmt/format.h>
#include <charconv>
#include <cstring>
#include "tools/output_file.h"

namespace tuff::tools {
namespace {

[[noreturn]] void failToKeep(const std::filesystem::path& journal) {
  throw frontend::InputError(frontend::locationOfFile(journal),
                             fmt::format("cannot use the file: {}", std::strerror(errno)));
}

}  // namespace

SearchJournal::SearchJournal(const std::filesystem::path& output, const Description& search)
    : output_(output), path_(output.string() + ".unfinished") {
  if (exists(output) && !(is_regular_file(output) && exists(path_)))
    throw frontend::InputError(frontend::locationOfFile(output),
                               "this exists already, and may hold what a long search has found",
                               "delete it, or give -o another name");
  if (!exists(path_)) writeFile(path_, textOf(search, -1) + "\n");
  claim_.emplace(path_);
  std::ifstream earlier(path_);
  std::string line;
  std::getline(earlier, line);
  requireSameWork(path_, line, search,
                  "delete it to start afresh, or resume with the script and options of the first run");
  // Whatever follows the last whole mark may be cut short.
  std::streamoff end = earlier.tellg();
  for (uint64_t found = 0; std::getline(earlier, line) && !earlier.eof();) {
    if (!line.starts_with('#')) {
      ++found;
      continue;
    }
    std::from_chars(line.data() + 1, line.data() + line.size(), seedsTried_);
    seedsFound_ = found;
    end = earlier.tellg();
  }
  resize_file(path_, end);
  file_.open(path_, std::ios::app);
  if (!file_) failToKeep(path_);
}

void SearchJournal::add(std::string_view lines, uint64_t seedsTried) {
  file_ << lines;
  if (sinceMark_.seconds() > 0.5) {
    file_ << '#' << seedsTried << '\n' << std::flush;
    sinceMark_ = {};
  }
  if (!file_) failToKeep(path_);
}

void SearchJournal::finish() {
  if (!file_.flush()) failToKeep(path_);
  std::ifstream all(path_);
  OutputFile results(output_);
  std::string line;
  for (std::getline(all, line); std::getline(all, line);) {
    if (!line.starts_with('#')) results.stream() << line << '\n';
  }
  if (!all.eof()) failToKeep(path_);
  results.flushToDisk();
  results.commit();
  remove(path_);
}

}  // namespace tuff::tools
