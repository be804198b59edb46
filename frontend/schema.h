// The fields of each density function type, declared once for JSON and for Lua.
#pragma once

#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include "frontend/source_graph.h"

namespace tuff::frontend {

/// The largest magnitude that the game accepts for a constant function.
constexpr double kMaxLiteral = 1'000'000;

struct Field {
  enum class Kind : uint8_t {
    Function,
    Functions,
    Literal,  ///< A number up to `kMaxLiteral`.
    Number,
    Integer,
    Numbers,
    Noise,
    Rarity,  ///< `type_1` or `type_2`, held as that number.
    Spline,
  };

  std::string_view key;
  Kind kind = Kind::Function;
  double least = std::numeric_limits<double>::lowest();
  double greatest = std::numeric_limits<double>::max();
};

/// The first format of a type that no game has.
constexpr int kNoFormat = std::numeric_limits<int>::max();

struct Schema {
  FunctionType type;
  std::string_view name;
  std::vector<Field> fields;
  /// The data formats that have the type.
  int firstFormat = 0;
  int lastFormat = std::numeric_limits<int>::max();
};

/// One for each type but `Reference`.
std::span<const Schema> schemas();
const Schema& schemaOf(FunctionType type);

}  // namespace tuff::frontend
