#pragma once

#include <optional>
#include <string>

namespace tuff::tools {

/// The processes that were started together, which are numbered from 0. Any thread may use it. Messages between two of
/// them keep their order. A failure ends them all.
class Network {
 public:
  struct Message {
    int sender = 0;
    std::string bytes;
  };

  virtual ~Network() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;
  virtual void send(int to, const std::string& bytes) = 0;
  /// Does not wait.
  virtual std::optional<Message> receive() = 0;
  /// For when all has gone well.
  virtual void leave() = 0;
};

/// The one function of the part that links MPI.
extern "C" __attribute__((visibility("default"))) Network* tuffJoinNetwork();

}  // namespace tuff::tools
