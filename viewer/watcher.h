#pragma once

#include <condition_variable>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

namespace tuff::viewer {

/// Notices when files change, by looking at them often. Unlike the system's events, that works on every file system,
/// for files that do not exist yet, and however an editor saves.
class Watcher {
 public:
  Watcher() : thread_([this](const std::stop_token& stop) { run(stop); }) {}

  /// A file, or a folder of packs. Changes count from now on, so call it before reading.
  void watch(const std::filesystem::path& path);
  /// It goes up by one for each change.
  int64_t revision();
  /// Until the revision is another, or for some seconds.
  void waitAfter(int64_t revision);

 private:
  void run(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::filesystem::path, size_t> stamps_;
  int64_t revision_ = 0;
  std::jthread thread_;
};

}  // namespace tuff::viewer
