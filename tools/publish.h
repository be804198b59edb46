// Writes exported files without ever replacing one that Tuff did not write, or that has been edited since.
// Each form of output carries digests of what was written. All throw `frontend::InputError`.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace tuff::tools {

/// By path.
using FileTexts = std::map<std::string, std::string>;

/// Also removes the files of an earlier export that this one does not have.
void publishFolder(const std::filesystem::path& folder, const FileTexts& files);
void publishZip(const std::filesystem::path& zip, const FileTexts& files);
void publishScript(const std::filesystem::path& file, const std::string& text);

}  // namespace tuff::tools
