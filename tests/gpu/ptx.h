// Runs PTX a thread at a time, as NVIDIA's manual of it says. It knows only the instructions whose results are the same
// on every GPU, so it refuses any that is approximate, flushes subnormals, or leaves rounding to the assembler.
// All of it throws `std::exception`.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace tuff::test {

/// Addresses mean nothing on the host, fresh memory holds rubbish, and every access is checked.
class DeviceMemory {
 public:
  uint64_t allocate(size_t bytes);
  void release(uint64_t address) { blocks_.at((address >> kOffsetBits) - 1) = std::vector<std::byte>(); }
  std::byte* at(uint64_t address, size_t bytes, size_t alignment = 1);

 private:
  static constexpr int kOffsetBits = 40;
  std::vector<std::vector<std::byte>> blocks_;
};

struct PtxFunction {
  /// Sets `next` to branch.
  using Instruction = std::function<void(uint64_t* registers, size_t& next)>;

  /// Constants, parameters and labels are registers too.
  size_t registerOf(const std::string& name);
  void run();
  void launch(uint32_t groups, uint32_t threads, uint64_t argument);

  std::vector<size_t> parameters;
  std::vector<Instruction> code;
  std::vector<uint64_t> registers;
  std::map<std::string, size_t> names;
};

struct PtxModule {
  PtxModule(const std::string& text, DeviceMemory& memory);

  std::map<std::string, PtxFunction> functions;
  std::map<std::string, uint64_t> globals;
};

/// For an instruction other than a call. `name` is cut at its dots, and an address is two operands.
PtxFunction::Instruction decode(const std::vector<std::string>& name, const std::vector<size_t>& operands,
                                DeviceMemory& memory);

}  // namespace tuff::test
