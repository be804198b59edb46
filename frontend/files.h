#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frontend/input_limits.h"

namespace tuff::frontend {

/// The files of a pack or of the game, by their paths below the folder that holds `data`.
class Files {
 public:
  virtual ~Files() = default;

  /// A folder, a zip or a jar. The top folder of an archive and the outer jar of a server are looked through.
  static std::shared_ptr<Files> open(const std::filesystem::path& path);

  virtual std::optional<std::string> read(const std::string& path) const = 0;
  virtual bool has(const std::string& path) const = 0;
  /// The paths of all the files below a folder, whose name ends in a slash.
  virtual std::vector<std::string> list(const std::string& folder) const = 0;
  /// The names of the folders in a folder.
  virtual std::vector<std::string> subfolders(const std::string& folder) const = 0;
  /// Whether it is an archive whose pack lies in a folder, where the game does not look.
  virtual bool hasFolderOnTop() const { return false; }
  /// How messages name a file.
  virtual std::string describe(const std::string& path) const = 0;
};

using LookupListener = std::function<void(const std::filesystem::path&)>;

/// Takes what a text is to the sources, which does not depend on where they are, and the text.
using ReadListener = std::function<void(const std::string& role, std::string_view text)>;

/// In lower case, with its dot.
std::string extensionOf(const std::filesystem::path& path);

/// Throws `InputError` if the file cannot be read or is too large.
std::string readFile(const std::filesystem::path& path, size_t maxBytes = kMaxFileBytes);

}  // namespace tuff::frontend
