#pragma once

#include <map>
#include <memory>

#include "frontend/canonical.h"
#include "frontend/declared_range.h"
#include "frontend/place.h"
#include "frontend/view.h"
#include "runtime/chunk.h"

namespace tuff::frontend {

/// What a function is lowered for. All of it must outlive the lowering.
struct Subject {
  /// Upgraded, for a game from 26.3.
  const CanonicalGraph& graph;
  Noises& noises;
  WorldShape shape;
  Question question;
};

/// Lowers source nodes to IR, once for each place where they are asked. References vanish, and the IR's hash-consing
/// merges whatever is equal in structure, wherever and in whichever language it was written.
/// A dialect derives from this, and gives the rules of its games.
class Lowering {
 public:
  static std::unique_ptr<Lowering> forGame(const Game& game, const Subject& subject);
  virtual ~Lowering() = default;

  /// Throws `InputError`.
  ir::Value lower(SourceId root) { return lower(root, placeOfQuestion()); }
  ir::Value lower(SourceId root, const Place& place);
  /// A noise at a point, in the dialect's type.
  virtual ir::Value noiseAt(const std::string& id, const Location& user, ir::Value x, ir::Value y, ir::Value z) = 0;

  /// In binary64.
  ir::Value coordinate(ir::Op op) { return builder_.coordinate(op).to(ir::Type::F64); }
  /// What the caller of `Sampler::evaluate` supplies, of which nothing is known.
  ir::Value input(size_t number) {
    return builder_.port(ir::Op::Input, number, ir::Type::F64, {-ir::kInfinity, ir::kInfinity, 1});
  }
  Place ownBlock(Mode mode) { return {mode, {coordinate(ir::Op::X), coordinate(ir::Op::Y), coordinate(ir::Op::Z)}}; }

  ir::Builder& builder() { return builder_; }
  const Declared& declared(SourceId id) const { return declared_[id]; }
  /// What a node has been lowered to at the first of its places. It is unset if there is none.
  ir::Value firstValueOf(SourceId id) const {
    const auto found = values_.lower_bound({id, 0});
    return found != values_.end() && found->first.first == id ? found->second : ir::Value();
  }

 protected:
  using Operands = std::span<const ir::Value>;

  Lowering(const Subject& subject, ir::Type type, decltype(declaredRange)* declare);

  virtual Place placeOfQuestion() = 0;
  virtual Place placeOfRoot(SourceId /*root*/, const Place& asked) { return asked; }
  /// Where a node asks for an operand, or nothing if it does so itself, with `elsewhere`.
  virtual std::optional<Place> placeOfOperand(SourceId id, size_t operand, const Place& place) = 0;
  virtual ir::Value lowerNode(SourceId id, const Place& place, Operands in) = 0;

  /// If the node has not been lowered there yet, this gives a stand-in, and `lowerNode` is called again once it has.
  ir::Value elsewhere(SourceId id, const Place& place);
  /// The types that mean the same in every game.
  ir::Value lowerCommon(const SourceNode& node, Operands in);
  ir::Value search(const SourceNode& node, const Place& place, ir::Value upperBound, ir::Value density);

  ir::Value constant(double value) { return builder_.constant(value, type_); }
  bool isOwnBlock(const Place& place);
  /// A scale of 0 gives a zero of the coordinate's sign, which noise cannot tell from +0. Dropping it drops an axis.
  static ir::Value scaled(ir::Value coordinate, double scale) {
    return scale == 0 ? coordinate.like(0) : coordinate * scale;
  }
  static ir::Value selectInterval(ir::Value input, std::span<const double> thresholds, Operands branches);
  ir::Value islands(ir::Op op, const Place& place);

  const Subject subject_;
  ir::Builder builder_{ir::Graph(), ir::Folding::Off};

 private:
  /// A node, and the number of a place.
  using Task = std::pair<SourceId, uint64_t>;

  uint64_t numberOf(const Place& place);
  void attempt(Task task);
  ir::Value lowerAny(SourceId id, const Place& place, Operands in);
  ir::Value term(const SourceNode& node, const Place& place, Operands in);
  ir::Value derivative(SourceId id, const Place& place);
  ir::Value spline(std::span<const double> numbers, Operands in);

  ir::Type type_;
  std::vector<Declared> declared_;
  ir::Interner<Place, std::vector<int64_t>> places_;
  std::map<Task, ir::Value> values_;
  std::vector<Task> pending_;
};

std::unique_ptr<Lowering> makeBinary64Lowering(const Subject& subject);
std::unique_ptr<Lowering> makeBinary32Lowering(const Subject& subject);

}  // namespace tuff::frontend
