#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include "tools/network.h"

namespace tuff::tools {

/// Some of a job's items, which are numbered from 0.
struct Share {
  uint64_t first = 0;
  /// 0 once there are no more.
  uint64_t count = 0;
};

struct Job {
  /// The same in every process, or they have been given different work.
  std::string identity;
  /// Called from any thread of any process. What it returns goes to `collect`.
  std::function<std::string(Share)> work;
  /// These two are called in the leader, one call at a time. `deal` takes a count that would last a good while.
  std::function<Share(uint64_t wanted)> deal;
  std::function<void(Share, std::string)> collect;
};

/// The threads of this process, and under `mpirun` those of the others too. Each takes more work when it is free.
class Crew {
 public:
  Crew();
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  bool isAlone() const { return !network_; }
  bool isLeader() const { return !network_ || network_->rank() == 0; }
  /// Once only. In the leader it returns when all is collected. No other starts to work before the leader has called
  /// it.
  void run(const Job& job);

 private:
  void lead(const Job& job);
  void follow(const Job& job);

  std::unique_ptr<Network> network_;
};

}  // namespace tuff::tools
