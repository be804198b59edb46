#include "tools/crew.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>
#include <algorithm>
#include <filesystem>
#include <mutex>
#include <thread>
#include "frontend/diagnostic.h"
#include "tools/stopwatch.h"

namespace tuff::tools {
namespace {

/// MPI's own waiting would keep a core busy.
constexpr std::chrono::microseconds kPause(500);

/// What a follower says. The leader's first message is the job's identity, and each other answers a `Wants` with a
/// share.
enum class Saying : char { Wants, Finished, Leaves };

std::string encode(Saying saying, Share share, const std::string& text = "") {
  return static_cast<char>(saying) + std::string(reinterpret_cast<const char*>(&share), sizeof share) + text;
}

std::tuple<Saying, Share, std::string> decode(const std::string& bytes) {
  Share share;
  bytes.copy(reinterpret_cast<char*>(&share), sizeof share, 1);
  return {static_cast<Saying>(bytes[0]), share, bytes.substr(1 + sizeof share)};
}

std::string await(Network& network) {
  for (;; std::this_thread::sleep_for(kPause / 5)) {
    if (std::optional<Network::Message> message = network.receive()) return std::move(message->bytes);
  }
}

/// Shares grow until asking for one is a small part of doing it.
void workOnAllThreads(const Job& job) {
  constexpr double kShortest = 0.05;
  constexpr uint64_t kMostItems = 1 << 13;
  std::atomic<uint64_t> wanted = 1;
  const auto take = [&](tbb::flow_control& flow) {
    const Share share = job.deal(wanted);
    if (share.count == 0) flow.stop();
    return share;
  };
  const auto work = [&](Share share) {
    const Stopwatch stopwatch;
    // A thread that waits for help with one share must not start on another.
    std::string result = tbb::this_task_arena::isolate([&] { return job.work(share); });
    const double seconds = stopwatch.seconds();
    wanted = std::clamp<uint64_t>(seconds < kShortest       ? 2 * share.count
                                  : seconds > 4 * kShortest ? share.count / 2
                                                            : share.count,
                                  1, kMostItems);
    job.collect(share, std::move(result));
  };
  tbb::parallel_pipeline(tbb::this_task_arena::max_concurrency(),
                         tbb::make_filter<void, Share>(tbb::filter_mode::serial_out_of_order, take) &
                             tbb::make_filter<Share, void>(tbb::filter_mode::parallel, work));
}

}  // namespace

Crew::Crew() {
  const char* processes = std::getenv("OMPI_COMM_WORLD_SIZE");
  if (processes == nullptr || std::string_view(processes) == "1") return;
  const std::filesystem::path folder = std::filesystem::canonical("/proc/self/exe").parent_path();
  const std::filesystem::path built = folder / "libtuff_mpi.so";
  // Open MPI's own parts look for its symbols.
  void* part =
      dlopen((exists(built) ? built : folder / TUFF_PARTS_FOLDER / built.filename()).c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (part == nullptr) {
    throw frontend::InputError({}, fmt::format("cannot load the part of Tuff for MPI: {}", dlerror()),
                               "build Tuff with libopenmpi-dev installed, or run it without mpirun");
  }
  network_.reset(reinterpret_cast<decltype(&tuffJoinNetwork)>(dlsym(part, "tuffJoinNetwork"))());
}

void Crew::run(const Job& job) {
  isLeader() ? lead(job) : follow(job);
  if (network_) network_->leave();
}

void Crew::lead(const Job& job) {
  std::mutex mutex;
  std::exception_ptr failure;
  const Job own{.work = job.work,
                .deal =
                    [&](uint64_t wanted) {
                      const std::scoped_lock lock(mutex);
                      return failure ? Share() : job.deal(wanted);
                    },
                .collect =
                    [&](Share share, std::string result) {
                      const std::scoped_lock lock(mutex);
                      job.collect(share, std::move(result));
                    }};
  if (!network_) return workOnAllThreads(own);

  std::jthread server([&](const std::stop_token& stop) {
    try {
      for (int rank = 1; rank < network_->size(); ++rank) network_->send(rank, job.identity);
      for (int followers = network_->size() - 1; followers > 0 && !stop.stop_requested();) {
        const std::optional<Network::Message> message = network_->receive();
        if (!message) {
          std::this_thread::sleep_for(kPause);
          continue;
        }
        auto [saying, share, text] = decode(message->bytes);
        if (saying == Saying::Wants) network_->send(message->sender, encode(saying, own.deal(share.count)));
        if (saying == Saying::Finished) own.collect(share, std::move(text));
        if (saying == Saying::Leaves) --followers;
      }
    } catch (...) {
      const std::scoped_lock lock(mutex);
      failure = std::current_exception();
    }
  });
  workOnAllThreads(own);
  server.join();
  if (failure) std::rethrow_exception(failure);
}

void Crew::follow(const Job& job) {
  if (await(*network_) != job.identity) {
    throw frontend::InputError({},
                               fmt::format("process {} has other sources or options than the first", network_->rank()),
                               "give every machine the same files and the same command");
  }
  workOnAllThreads(
      {.work = job.work,
       .deal =
           [&](uint64_t wanted) {
             network_->send(0, encode(Saying::Wants, {0, wanted}));
             return std::get<Share>(decode(await(*network_)));
           },
       .collect = [&](Share share,
                      const std::string& result) { network_->send(0, encode(Saying::Finished, share, result)); }});
  network_->send(0, encode(Saying::Leaves, {}));
}

}  // namespace tuff::tools
