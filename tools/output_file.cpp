#include "tools/output_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <random>
#include <utility>

#include "frontend/diagnostic.h"

namespace tuff::tools {

namespace fs = std::filesystem;

OutputFile::OutputFile(fs::path destination) : destination_(std::move(destination)) {
  std::error_code absent;
  if (fs::is_symlink(destination_, absent) && fs::is_regular_file(destination_, absent)) {
    destination_ = fs::canonical(destination_);
  }
  if (fs::exists(destination_, absent) && !fs::is_regular_file(destination_, absent)) {
    stream_ = std::fopen(destination_.c_str(), "wb");
  } else {
    temporary_ = destination_.parent_path() / fmt::format(".tuff-{:08x}.partial", std::random_device()());
    stream_ = std::fopen(temporary_.c_str(), "wbx");
  }
  if (stream_ == nullptr) fail();
  writer_.exceptions(std::ios::badbit);
}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (!temporary_.empty()) std::remove(temporary_.c_str());
}

void OutputFile::write(const void* bytes, size_t count) {
  if (std::fwrite(bytes, 1, count, stream_) != count) fail();
}

std::streamsize OutputFile::xsputn(const char* bytes, std::streamsize count) {
  write(bytes, count);
  return count;
}

OutputFile::int_type OutputFile::overflow(int_type byte) {
  if (std::fputc(byte, stream_) == EOF) fail();
  return byte;
}

void OutputFile::flushToDisk() {
  if (std::fflush(stream_) != 0 || fdatasync(fileno(stream_)) != 0) fail();
}

void OutputFile::commit() {
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) fail();
  if (!temporary_.empty() && std::rename(temporary_.c_str(), destination_.c_str()) != 0) fail();
  temporary_.clear();
}

bool OutputFile::isTemporary(const fs::path& path) {
  return path.filename().string().starts_with(".tuff-") && path.extension() == ".partial";
}

void OutputFile::fail() const {
  const std::string cause = std::strerror(errno);
  throw frontend::InputError(frontend::locationOfFile(destination_), "cannot write the file: " + cause);
}

void writeFile(const fs::path& destination, std::string_view contents) {
  OutputFile file(destination);
  file.write(contents.data(), contents.size());
  file.commit();
}

}  // namespace tuff::tools
