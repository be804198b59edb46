#include "tools/network.h"

#include <mpi.h>
#include <mutex>

namespace tuff::tools {
namespace {

class MpiNetwork final : public Network {
 public:
  MpiNetwork() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  void leave() override { MPI_Finalize(); }

  void send(int to, const std::string& bytes) override {
    const std::scoped_lock lock(mutex_);
    MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_CHAR, to, 0, MPI_COMM_WORLD);
  }

  std::optional<Message> receive() override {
    const std::scoped_lock lock(mutex_);
    int hasArrived = 0;
    MPI_Status status;
    // A probe that finds nothing fetches what has come, for the next one to find.
    for (int probe = 0; probe < 2 && hasArrived == 0; ++probe)
      MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &hasArrived, &status);
    if (hasArrived == 0) return std::nullopt;
    int length = 0;
    MPI_Get_count(&status, MPI_CHAR, &length);
    Message message{status.MPI_SOURCE, std::string(length, '\0')};
    MPI_Recv(message.bytes.data(), length, MPI_CHAR, message.sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return message;
  }

 private:
  std::mutex mutex_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace

Network* tuffJoinNetwork() { return new MpiNetwork; }

}  // namespace tuff::tools
