#pragma once

#include <optional>
#include <string>

#include "frontend/json.h"
#include "runtime/chunk.h"
#include "runtime/random.h"

namespace tuff::frontend {

/// A `noise_settings` entry. The defaults serve a function that has none.
struct World {
  std::string id;
  WorldShape shape;
  int32_t seaLevel = 63;
  RandomAlgorithm algorithm = RandomAlgorithm::Xoroshiro;
  std::string defaultBlock = "minecraft:stone";
  std::string defaultFluid = "minecraft:water";
  /// Its fields are read as they are needed, so a fault in one does not block the others.
  std::optional<JsonCursor> router;
};

/// The document must outlive the world. Throws `InputError`.
World readWorld(const std::string& id, const Document& settings);

/// Whether a field of the settings is one that Tuff does not read, and that scripts may hold as JSON text.
inline bool isCarriedAsText(std::string_view key) { return key == "surface_rule" || key == "spawn_target"; }

/// The fields that the noise router has in any game.
std::span<const std::string> routerFields();

}  // namespace tuff::frontend
