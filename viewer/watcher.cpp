#include "viewer/watcher.h"

#include <fmt/format.h>

#include <utility>

#include "frontend/files.h"

namespace tuff::viewer {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

size_t stampOfFile(const fs::path& path) {
  std::error_code absent;
  return std::hash<std::string>()(fmt::format("{} {} {}", path.string(),
                                              fs::last_write_time(path, absent).time_since_epoch().count(),
                                              fs::file_size(path, absent)));
}

/// A running game writes to its save all the time, so only what a pack can be made of counts.
size_t stampOf(const fs::path& path) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return stampOfFile(path);
  size_t stamp = 0;
  const auto options = fs::directory_options::skip_permission_denied | fs::directory_options::follow_directory_symlink;
  for (fs::recursive_directory_iterator entry(path, options, error); !error && entry != fs::end(entry);
       entry.increment(error)) {
    if (entry->path().filename().string().starts_with('.')) entry.disable_recursion_pending();
    const std::string extension = frontend::extensionOf(entry->path());
    if (extension == ".json" || extension == ".mcmeta" || extension == ".zip" || extension == ".jar")
      stamp += stampOfFile(entry->path());
  }
  return stamp;
}

}  // namespace

void Watcher::watch(const fs::path& path) {
  const size_t stamp = stampOf(path);
  const std::scoped_lock lock(mutex_);
  stamps_.try_emplace(path, stamp);
}

int64_t Watcher::revision() {
  const std::scoped_lock lock(mutex_);
  return revision_;
}

void Watcher::waitAfter(int64_t revision) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, 5s, [&] { return revision_ != revision; });
}

void Watcher::run(const std::stop_token& stop) {
  // A change is announced once a second look finds no more, since a save may take several writes.
  for (bool isPending = false; !stop.stop_requested();) {
    const auto start = std::chrono::steady_clock::now();
    std::unique_lock lock(mutex_);
    std::map<fs::path, size_t> now = stamps_;
    lock.unlock();
    for (auto& [path, stamp] : now) stamp = stampOf(path);
    lock.lock();
    bool hasChanged = false;
    for (const auto& [path, stamp] : now) hasChanged |= std::exchange(stamps_[path], stamp) != stamp;
    if (std::exchange(isPending, hasChanged) && !hasChanged) {
      ++revision_;
      changed_.notify_all();
    }
    lock.unlock();
    std::this_thread::sleep_for(15ms + (isPending ? 0 : 20) * (std::chrono::steady_clock::now() - start));
  }
}

}  // namespace tuff::viewer
