// The fields of each density function type, declared once for JSON and for Lua.
#pragma once

#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "frontend/game.h"
#include "frontend/source_graph.h"

namespace tuff::frontend {

/// The largest magnitude that the game accepts for a constant function.
constexpr double kMaxLiteral = 1'000'000;

struct Field {
  enum class Kind : uint8_t {
    Function,
    Functions,
    Literal,  ///< A number in the game's precision, which it limits to `kMaxLiteral`.
    Literals,
    Number,  ///< Always binary64.
    Height,  ///< A number that the game needs to be a y.
    Integer,
    Point,  ///< Three integers.
    Noise,
    Choice,  ///< Held as its place among `choices`.
    Spline,
  };

  std::string_view key;
  Kind kind = Kind::Function;
  double least = std::numeric_limits<double>::lowest();
  double greatest = std::numeric_limits<double>::max();
  std::vector<std::string_view> choices;
  /// The number, or the constant function, that stands in if the field is left out.
  std::optional<double> fallback;
};

/// The first format of a type that no game has.
constexpr int kNoFormat = std::numeric_limits<int>::max();

/// How some games spell a type.
struct Schema {
  FunctionType type;
  std::string_view name;
  std::vector<Field> fields;
  int firstFormat = 0;
  int lastFormat = std::numeric_limits<int>::max();

  bool isIn(int format) const { return firstFormat <= format && format <= lastFormat; }
};

/// The earlier spellings of a type come first.
std::span<const Schema> schemas();
/// The spelling in a format or, if that lacks the type, the first.
const Schema& schemaOf(FunctionType type, int format = 0);

/// What a node holds for one field.
struct FieldValue {
  const Field& field;
  std::span<const SourceId> operands;
  std::span<const double> numbers;
};

/// For any node but a spline.
std::vector<FieldValue> fieldValues(const SourceNode& node, const Schema& schema);

/// Why a game would reject a node that it has a type for, if it would.
std::optional<std::string> objectionTo(const SourceNode& node, const Schema& schema);
/// All that it has against the numbers of one field.
std::vector<std::string> objectionsTo(const Field& field, std::span<const double> numbers);

}  // namespace tuff::frontend
