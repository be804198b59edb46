#include "tools/publish.h"

#include <fmt/format.h>
#include <sha2.h>
#include <zip.h>

#include <array>
#include <set>
#include <sstream>

#include "frontend/diagnostic.h"
#include "frontend/files.h"
#include "tools/digest.h"
#include "tools/output_file.h"

namespace tuff::tools {
namespace {

namespace fs = std::filesystem;

/// Lines of a digest, two spaces and a path, as sha256sum reads them.
const std::string kManifest = ".tuff-export";
constexpr size_t kDigestLength = SHA256_DIGEST_STRING_LENGTH - 1;
using Manifest = std::set<std::string>;

std::string entryOf(const std::string& path, const std::string& text) { return digestOf(text) + "  " + path; }
std::string textOf(const Manifest& manifest) { return fmt::format("{}\n", fmt::join(manifest, "\n")); }

Manifest manifestOf(const FileTexts& files) {
  Manifest manifest;
  for (const auto& [path, text] : files) manifest.insert(entryOf(path, text));
  return manifest;
}

Manifest readManifest(const frontend::Files& files) {
  Manifest manifest;
  std::istringstream lines(files.read(kManifest).value_or(""));
  for (std::string line; std::getline(lines, line);) manifest.insert(line);
  return manifest;
}

[[noreturn]] void refuse(const std::string& file) {
  throw frontend::InputError(frontend::locationOfFile(file),
                             "this was not written by export, or has been changed since, so nothing was exported",
                             "move it away, or export to another place");
}

}  // namespace

void publishFolder(const fs::path& folder, const FileTexts& files) {
  if (fs::exists(folder) && !fs::is_directory(folder)) refuse(folder);
  fs::create_directories(folder);
  const std::shared_ptr<frontend::Files> old = frontend::Files::open(folder);
  Manifest written = readManifest(*old);
  const auto isOurs = [&](const std::string& path) {
    const std::optional<std::string> text = old->read(path);
    return text && !fs::is_symlink(folder / path) && written.contains(entryOf(path, *text));
  };
  for (const auto& [path, text] : files) {
    if (fs::exists(fs::symlink_status(folder / path)) && !isOurs(path)) refuse(folder / path);
  }
  std::vector<std::string> stale = old->list("data/");
  std::erase_if(stale, [&](const std::string& path) { return files.contains(path) || !isOurs(path); });

  // While the manifest lists both versions, an export that is cut short can be run again.
  written.merge(manifestOf(files));
  writeFile(folder / kManifest, textOf(written));
  for (const auto& [path, text] : files) {
    fs::create_directories((folder / path).parent_path());
    writeFile(folder / path, text);
  }
  for (fs::path path : stale) {
    // Removing a folder fails unless it is empty.
    for (std::error_code inUse; !path.empty() && !fs::is_symlink(folder / path) && fs::remove(folder / path, inUse);) {
      path = path.parent_path();
    }
  }
  writeFile(folder / kManifest, textOf(manifestOf(files)));
}

void publishZip(const fs::path& zip, const FileTexts& files) {
  if (fs::exists(zip)) {
    if (!fs::is_regular_file(zip)) refuse(zip);
    const std::shared_ptr<frontend::Files> old = frontend::Files::open(zip);
    const Manifest written = readManifest(*old);
    if (written.empty()) refuse(zip);
    for (const std::string& path : old->list("")) {
      if (path != kManifest && !written.contains(entryOf(path, old->read(path).value_or("")))) {
        refuse(old->describe(path));
      }
    }
  }
  FileTexts all = files;
  all[kManifest] = textOf(manifestOf(files));
  // libzip writes to a temporary name and renames.
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(zip_open(zip.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr),
                                                         zip_discard);
  const auto require = [&](bool succeeded) {
    if (!succeeded) {
      throw frontend::InputError(
          frontend::locationOfFile(zip),
          fmt::format("cannot write the file: {}", archive ? zip_strerror(archive.get()) : "it cannot be opened"));
    }
  };
  require(archive != nullptr);
  for (const auto& [path, text] : all) {
    require(zip_file_add(archive.get(), path.c_str(), zip_source_buffer(archive.get(), text.data(), text.size(), 0),
                         0) >= 0);
  }
  require(zip_close(archive.get()) == 0);
  std::ignore = archive.release();
}

void publishScript(const fs::path& file, const std::string& text) {
  const auto sealed = [](const std::string& body) {
    return fmt::format("-- Exported by Tuff. Digest: {}\n{}", digestOf(body).substr(0, kDigestLength / 4), body);
  };
  if (fs::exists(fs::symlink_status(file))) {
    const std::string old = frontend::readFile(file);
    if (old != sealed(old.substr(old.find('\n') + 1))) refuse(file);
  }
  writeFile(file, sealed(text));
}

}  // namespace tuff::tools
