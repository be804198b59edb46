#include "frontend/files.h"

#include <fmt/format.h>
#include <zip.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <map>

#include "frontend/diagnostic.h"
#include "frontend/input_limits.h"

namespace tuff::frontend {
namespace {

namespace fs = std::filesystem;

void checkSize(uint64_t bytes, size_t limit, const std::string& file) {
  if (bytes > limit) {
    throw InputError(locationOfFile(file), fmt::format("the file is larger than the limit of {} MB", limit >> 20));
  }
}

class Folder final : public Files {
 public:
  explicit Folder(fs::path root) : root_(std::move(root)) {}

  std::optional<std::string> read(const std::string& path) const override {
    return has(path) ? std::optional(readFile(root_ / path)) : std::nullopt;
  }

  bool has(const std::string& path) const override {
    std::error_code absent;
    return fs::is_regular_file(root_ / path, absent);
  }

  std::vector<std::string> list(const std::string& folder) const override {
    std::vector<std::string> paths;
    std::error_code absent;
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(root_ / folder, fs::directory_options::skip_permission_denied, absent)) {
      if (entry.is_regular_file(absent)) {
        paths.push_back(folder + entry.path().lexically_relative(root_ / folder).string());
      }
    }
    return paths;
  }

  std::vector<std::string> subfolders(const std::string& folder) const override {
    std::vector<std::string> names;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(root_ / folder, absent)) {
      if (entry.is_directory(absent)) names.push_back(entry.path().filename());
    }
    return names;
  }

  std::string describe(const std::string& path) const override { return root_ / path; }

 private:
  fs::path root_;
};

class Archive final : public Files {
 public:
  explicit Archive(const fs::path& path) : name_(path.string() + "/") {
    int code = 0;
    zip_.reset(zip_open(path.c_str(), ZIP_RDONLY, &code));
    if (!zip_) {
      throw InputError(locationOfFile(path), "cannot open this as a zip or a jar",
                       "a source is a .lua script, a .json function, a pack's folder, a .zip or a .jar");
    }
    index();
    std::vector<std::string> inner = list("META-INF/versions/");
    std::erase_if(inner, [](const std::string& entry) { return !entry.ends_with(".jar"); });
    if (!inner.empty() && subfolders("data/").empty()) enterInnerJar(inner[0]);
    enterTopFolder();
  }

  std::optional<std::string> read(const std::string& path) const override {
    return has(path) ? std::optional(unpack(path, kMaxFileBytes)) : std::nullopt;
  }

  bool has(const std::string& path) const override { return entries_.contains(top_ + path); }

  std::vector<std::string> list(const std::string& folder) const override {
    std::vector<std::string> paths;
    const std::string prefix = top_ + folder;
    for (auto entry = entries_.lower_bound(prefix); entry != entries_.end() && entry->first.starts_with(prefix);
         ++entry) {
      paths.push_back(entry->first.substr(top_.size()));
    }
    return paths;
  }

  std::vector<std::string> subfolders(const std::string& folder) const override {
    std::vector<std::string> names;
    const std::string prefix = top_ + folder;
    for (auto entry = entries_.lower_bound(prefix); entry != entries_.end() && entry->first.starts_with(prefix);) {
      const size_t slash = entry->first.find('/', prefix.size());
      if (slash != std::string::npos) names.push_back(entry->first.substr(prefix.size(), slash - prefix.size()));
      // '0' follows '/', so this passes over all that is in the folder.
      entry = slash != std::string::npos ? entries_.lower_bound(prefix + names.back() + '0') : std::next(entry);
    }
    return names;
  }

  bool hasFolderOnTop() const override { return !top_.empty(); }
  std::string describe(const std::string& path) const override { return name_ + top_ + path; }

 private:
  void index() {
    entries_.clear();
    if (zip_get_num_entries(zip_.get(), 0) > static_cast<zip_int64_t>(kMaxArchiveEntries)) {
      throw InputError(locationOfFile(name_), fmt::format("the archive has more than {} files", kMaxArchiveEntries));
    }
    for (zip_int64_t number = 0; number < zip_get_num_entries(zip_.get(), 0); ++number) {
      const char* name = zip_get_name(zip_.get(), number, 0);
      std::string path = name != nullptr ? name : "/";
      // Some tools on Windows write its own separator, and some elsewhere a leading "./".
      std::ranges::replace(path, '\\', '/');
      if (!path.ends_with('/')) entries_[path.substr(path.starts_with("./") ? 2 : 0)] = number;
    }
  }

  std::string unpack(const std::string& path, size_t limit) const {
    const zip_uint64_t number = entries_.at(top_ + path);
    zip_stat_t stat{};
    zip_stat_index(zip_.get(), number, 0, &stat);
    checkSize(stat.size, limit, describe(path));
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(zip_.get(), number, 0), zip_fclose);
    // Asking for a byte too many reaches the end, where the checksum is compared.
    std::string bytes(stat.size + 1, '\0');
    char surplus = 0;
    if (!file || zip_fread(file.get(), bytes.data(), bytes.size()) != static_cast<zip_int64_t>(stat.size) ||
        zip_fread(file.get(), &surplus, 1) != 0) {
      throw InputError(locationOfFile(describe(path)), "cannot unpack this file",
                       "the archive is damaged or encrypted");
    }
    bytes.pop_back();
    return bytes;
  }

  void enterInnerJar(const std::string& path) {
    innerJar_ = unpack(path, kMaxInnerJarBytes);
    zip_source_t* source = zip_source_buffer_create(innerJar_.data(), innerJar_.size(), 0, nullptr);
    zip_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (!zip_) {
      zip_source_free(source);
      throw InputError(locationOfFile(describe(path)), "cannot open this as a jar");
    }
    name_ += path + "/";
    index();
  }

  void enterTopFolder() {
    if (entries_.contains("pack.mcmeta") || !subfolders("data/").empty()) return;
    std::vector<std::string> packs = subfolders("");
    std::erase_if(packs, [&](const std::string& folder) {
      return subfolders(folder + "/data/").empty() && !entries_.contains(folder + "/pack.mcmeta");
    });
    if (packs.size() > 1) {
      throw InputError(locationOfFile(name_),
                       fmt::format("the archive holds several packs: {}", fmt::join(packs, ", ")),
                       "unpack it, and name the ones to load in order");
    }
    if (!packs.empty()) top_ = packs[0] + "/";
  }

  std::string name_;
  std::string top_;
  std::string innerJar_;
  std::unique_ptr<zip_t, decltype(&zip_discard)> zip_{nullptr, zip_discard};
  std::map<std::string, zip_uint64_t> entries_;
};

}  // namespace

std::shared_ptr<Files> Files::open(const fs::path& path) {
  if (fs::is_directory(path)) return std::make_shared<Folder>(path);
  return std::make_shared<Archive>(path);
}

std::string extensionOf(const fs::path& path) {
  std::string extension = path.extension();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}

std::string readFile(const fs::path& path, size_t maxBytes) {
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  if (error) throw InputError(locationOfFile(path), "cannot read the file: " + error.message());
  checkSize(size, maxBytes, path);
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw InputError(locationOfFile(path), fmt::format("cannot read the file: {}", std::strerror(errno)));
  }
  return bytes;
}

}  // namespace tuff::frontend
