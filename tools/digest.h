#pragma once

#include <set>
#include "frontend/sources.h"

namespace tuff::tools {

/// SHA-256, in hexadecimal.
std::string digestOf(std::string_view bytes);

/// Stands for all that is read of some sources, wherever they are, however they are packed, and whatever their line
/// ends.
class SourceDigest {
 public:
  /// Listens to the sources, whose loading it must outlast.
  explicit SourceDigest(frontend::Sources& sources);
  SourceDigest(const SourceDigest&) = delete;
  SourceDigest& operator=(const SourceDigest&) = delete;

  void addText(const std::string& role, std::string_view text);
  std::string value() const;
  /// From now on, reading anything new throws `InputError`.
  void seal() { isSealed_ = true; }

 private:
  std::set<std::string> parts_;
  /// A file that a script reads is known by its turn.
  std::map<std::filesystem::path, size_t> turns_;
  bool isSealed_ = false;
};

}  // namespace tuff::tools
