// Which noise settings are meant. All of it throws `InputError`.
#pragma once

#include "frontend/resources.h"
#include "frontend/world.h"

namespace tuff::frontend {

struct WorldChoice {
  std::optional<std::string> settings;
  /// A dimension, or a preset for its overworld.
  std::optional<std::string> dimension;
  /// Supplies the dimensions that have no file of their own.
  std::optional<std::string> preset;
};

/// By default: the only settings that the sources define, else the overworld's, else a world with no functions.
World chooseWorld(Resources& resources, const Game& game, const WorldChoice& choice);

/// The world of a dimension's noise generator, or nothing if it has another kind.
std::optional<World> worldOfDimension(Resources& resources, const Game& game, const std::string& id,
                                      const JsonCursor& dimension);

/// The one that a world was chosen by, else the first with its settings: among files, and then among presets.
std::optional<JsonCursor> findDimensionOf(Resources& resources, const World& world);

/// The ids that `WorldChoice::dimension` takes, with the usual preset.
std::set<std::string> listDimensions(Resources& resources);

}  // namespace tuff::frontend
