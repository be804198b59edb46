#include "tools/digest.h"

#include <fmt/format.h>
#include <re2/re2.h>
#include <sha2.h>
#include "frontend/diagnostic.h"

namespace tuff::tools {

std::string digestOf(std::string_view bytes) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> hex{};
  return SHA256Data(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), hex.data());
}

SourceDigest::SourceDigest(frontend::Sources& sources) {
  sources.onRead = std::bind_front(&SourceDigest::addText, this);
  sources.onLookup = [this](const std::filesystem::path& path) {
    if (!is_regular_file(path)) return;
    const std::string bytes = frontend::readFile(path, SIZE_MAX);
    const size_t turn = turns_.try_emplace(path, turns_.size()).first->second;
    addText(fmt::format("file {}", turn), path.extension() == ".lua" ? bytes : digestOf(bytes));
  };
  for (const std::filesystem::path& path : sources.paths) {
    if (frontend::isCompiledLibrary(path)) addText("library", digestOf(frontend::readFile(path, SIZE_MAX)));
  }
}

void SourceDigest::addText(const std::string& role, std::string_view text) {
  std::string plain(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  RE2::GlobalReplace(&plain, "\r\n", "\n");
  const std::string part = digestOf(role + "\n" + plain);
  if (isSealed_ && !parts_.contains(part)) {
    throw frontend::InputError(
        {}, "this reads a file after the search has begun, so it could not be resumed or shared safely",
        "compile, require and read before the script returns its test");
  }
  parts_.insert(part);
}

std::string SourceDigest::value() const { return digestOf(fmt::format("{}", fmt::join(parts_, ""))); }

}  // namespace tuff::tools
