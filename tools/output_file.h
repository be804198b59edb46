#pragma once

#include <cstdio>
#include <filesystem>

namespace tuff::tools {

/// A file that is written under a temporary name, and replaces its destination only when it is whole.
/// Throws `frontend::InputError` if it cannot be written.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path destination);
  /// Discards the file unless it has been committed.
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(const void* bytes, size_t count);
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path destination_;
  /// Empty for a device or a pipe, which is written directly.
  std::filesystem::path temporary_;
  std::FILE* stream_ = nullptr;
};

void writeFile(const std::filesystem::path& destination, std::string_view contents);

}  // namespace tuff::tools
