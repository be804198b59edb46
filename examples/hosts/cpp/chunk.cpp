// A world that is compiled while the program runs, from a script or a pack.
//   cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build && build/chunk SOURCE SEED CX CZ [SIDE]
// It prints a chunk as `tuff chunk --stage surface` does, and times the square of chunks that starts there.
#include <chrono>
#include <iostream>
#include <string_view>
#include <tuff/tuff.hpp>

namespace {

constexpr int kTogether = 4;
constexpr int kColumns = 16 * 16;

void printChunk(const tuff_info& info, std::span<const uint16_t> blocks) {
  for (int column = 0; column < kColumns; ++column) {
    const auto nameAt = [&](int row) {
      const std::string_view state = info.blocks.items[blocks[column * info.height + row]];
      return state.substr(0, state.find('['));
    };
    std::cout << column % 16 << ' ' << column / 16;
    for (int start = 0, end = 0; start < info.height; start = end) {
      while (end < info.height && nameAt(end) == nameAt(start)) ++end;
      std::cout << ' ' << nameAt(start) << '*' << end - start;
    }
    std::cout << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 5) throw std::invalid_argument("usage: chunk SOURCE SEED CX CZ [SIDE]");
  const tuff::host::World world({{argv[1], nullptr}});
  std::cerr << world.info().messages;
  world.prepare();
  tuff::host::Sampler sampler = world.seed(tuff::host::parseSeed(argv[2]));

  std::vector<uint16_t> blocks(size_t{kTogether} * kTogether * kColumns * world.info().height);
  const tuff_area first{std::stoi(argv[3]), std::stoi(argv[4]), 1, 1};
  sampler.chunks(TUFF_STAGE_SURFACE, first, blocks);
  printChunk(world.info(), blocks);

  const int side = argc > 5 ? std::stoi(argv[5]) : kTogether;
  int chunks = 0;
  const auto start = std::chrono::steady_clock::now();
  for (int z = 0; z < side; z += kTogether) {
    for (int x = 0; x < side; x += kTogether, chunks += kTogether * kTogether)
      sampler.chunks(TUFF_STAGE_SURFACE, {first.x + x, first.z + z, kTogether, kTogether}, blocks);
  }
  const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
  std::cerr << time.count() / chunks << " us per chunk\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
