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

 private:
  std::set<std::string> parts_;
};

}  // namespace tuff::tools
