#include "runtime/blocks.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace tuff {

BlockState::Kind BlockState::kind() const {
  if (name == "minecraft:air" || name == "minecraft:cave_air" || name == "minecraft:void_air") return Kind::Air;
  return name == "minecraft:water" ? Kind::Water : name == "minecraft:lava" ? Kind::Lava : Kind::Hard;
}

std::string BlockState::describe() const {
  std::string text = name;
  for (const auto& [key, value] : properties)
    text.append(text.size() == name.size() ? "[" : ",").append(key).append("=").append(value);
  return properties.empty() ? text : text + "]";
}

BlockState BlockState::ofDescription(std::string_view text) {
  BlockState state{std::string(text.substr(0, text.find('[')))};
  for (size_t start = state.name.size() + 1; start < text.size();) {
    const size_t equals = text.find('=', start);
    const size_t end = text.find_first_of(",]", equals);
    state.properties.emplace(text.substr(start, equals - start), text.substr(equals + 1, end - equals - 1));
    start = std::min(end, text.size()) + 1;
  }
  return state;
}

void Chunk::unpackColumn(int column, BlockId* out) const {
  using Rows = BlockId __attribute__((vector_size(16)));
  constexpr Rows kBits{1, 2, 4, 8, 16, 32, 64, 128};
  for (const Section& section : sections) {
    if (section.planes.empty()) {
      out = std::fill_n(out, kChunkWidth, section.palette[0]);
      continue;
    }
    // Paints each block that the column has in one go, starting with the lowest that is left.
    std::array<Rows, 2> halves{};
    for (uint16_t left = UINT16_MAX; left != 0;) {
      const int row = std::countr_zero(left);
      const size_t index = section.indexAt(column, row);
      const uint16_t same = section.rowsWith(column, index);
      const BlockId block = section.palette[index];
      halves[0] |= std::bit_cast<Rows>((kBits & same) != 0) & block;
      halves[1] |= std::bit_cast<Rows>((kBits & static_cast<uint16_t>(same >> 8)) != 0) & block;
      left &= ~same;
    }
    std::memcpy(out, halves.data(), sizeof halves);
    out += kChunkWidth;
  }
}

}  // namespace tuff
