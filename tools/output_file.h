#pragma once

#include <cstdio>
#include <filesystem>
#include <ostream>

namespace tuff::tools {

/// A file that is written under a temporary name, and replaces its destination only when it is whole.
/// Throws `frontend::InputError` if it cannot be written.
class OutputFile : private std::streambuf {
 public:
  explicit OutputFile(std::filesystem::path destination);
  /// Discards the file unless it has been committed.
  ~OutputFile() override;
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(const void* bytes, size_t count);
  /// Calls `write`. The file must outlive it.
  auto sink() {
    return [this](std::string_view bytes) { write(bytes.data(), bytes.size()); };
  }
  /// The same, for what needs a stream.
  std::ostream& stream() { return writer_; }
  /// Waits for the disk, so that what is committed is whole even after a loss of power.
  void flushToDisk();
  void commit();

  /// Whether a name is that of a temporary file, as a process that is killed leaves behind.
  static bool isTemporary(const std::filesystem::path& path);

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override;
  int_type overflow(int_type byte) override;
  [[noreturn]] void fail() const;

  std::filesystem::path destination_;
  /// Empty for a device or a pipe, which is written directly.
  std::filesystem::path temporary_;
  std::FILE* stream_ = nullptr;
  std::ostream writer_{this};
};

void writeFile(const std::filesystem::path& destination, std::string_view contents);

}  // namespace tuff::tools
