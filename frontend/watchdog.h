#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string>
#include <thread>

namespace tuff::frontend {

/// Ends the process with a message unless it is destroyed in time. A script's own time limit is checked between Lua
/// instructions, and a single one, such as matching a pattern, can take for ever.
class Watchdog {
 public:
  Watchdog(std::chrono::seconds limit, std::string message)
      : thread_([limit, message = std::move(message)](const std::stop_token& stop) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          if (std::condition_variable_any().wait_for(lock, stop, limit, [&] { return stop.stop_requested(); })) return;
          std::fprintf(stderr, "%s\n", message.c_str());
          std::_Exit(1);
        }) {}

 private:
  std::jthread thread_;
};

}  // namespace tuff::frontend
