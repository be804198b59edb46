#include "frontend/term_bindings.h"

#include <fmt/format.h>

#include "frontend/image_file.h"
#include "frontend/input_limits.h"
#include "frontend/lua_sandbox.h"
#include "frontend/lua_values.h"
#include "frontend/resource_id.h"
#include "ir/verifier.h"
#include "runtime/batch.h"

namespace tuff::frontend {
namespace {

class TermBuilder {
 public:
  TermBuilder(const ScriptTarget& target, const ScriptOptions& options)
      : graph_(target.graph), resources_(target.resources), options_(options) {}

  /// Takes the names of an op and a type, the constant or the name that it needs, and its operands.
  int term(lua_State* lua) const {
    using ir::Op;
    const ir::OpInfo* info = std::ranges::find(ir::kOps, checkText(lua, 1), &ir::OpInfo::name);
    const auto type = static_cast<ir::Type>(
        luaL_checkoption(lua, 2, nullptr, std::array<const char*, 5>{"bool", "i32", "f32", "f64"}.data()));
    luaL_argcheck(lua, info != ir::kOps.end(), 1, "no such op");
    const Op op = info->op;
    SourceNode node{
        FunctionType::Term,
        {},
        {static_cast<double>(op), static_cast<double>(type), op == Op::Constant ? luaL_checknumber(lua, 3) : 0}};
    if (info->kind == ir::OpKind::Coordinate) {
      node.numbers[kTermConstant] =
          luaL_checkoption(lua, 3, "whole", std::array<const char*, 5>{"whole", "steady", "drift", "factor"}.data());
    }
    if (op == Op::Seed) node.name = readId(checkText(lua, 3), {});
    if (op == Op::Lookup) node.name = checkText(lua, 3);
    std::vector<ir::Type> types;
    for (int index = 4; index <= lua_gettop(lua); ++index) {
      const std::optional<SourceId> function = op == Op::Convert ? toFunction(lua, index) : std::nullopt;
      node.operands.push_back(function ? *function : checkTerm(lua, index));
      types.push_back(function ? ir::Type::F64 : typeOf(node.operands.back()));
    }
    luaL_argcheck(lua, isSound(node, op, type, types), 1, "the op does not take this");
    lua_pushinteger(lua, add(lua, std::move(node)));
    return 1;
  }

  /// Takes a name, a real term and the ends of its range.
  int finish(lua_State* lua) const {
    const SourceId term = checkTerm(lua, 2);
    luaL_argcheck(lua, typeOf(term) != ir::Type::Bool, 2, "expected a number");
    return push(lua, {FunctionType::Library,
                      {term},
                      {luaL_checknumber(lua, 3), luaL_checknumber(lua, 4)},
                      std::string(checkText(lua, 1))});
  }

  /// Takes a function, and a term in binary64 for each coordinate.
  int moved(lua_State* lua) const {
    SourceNode node{FunctionType::At, {checkFunction(lua, 1)}};
    for (int index = 2; index <= 4; ++index)
      luaL_argcheck(lua, typeOf(node.operands.emplace_back(checkTerm(lua, index))) == ir::Type::F64, index,
                    "expected f64");
    return push(lua, std::move(node));
  }

  /// Takes a function and the name of an axis.
  int derivative(lua_State* lua) const {
    const double axis = luaL_checkoption(lua, 2, nullptr, std::array<const char*, 4>{"x", "y", "z"}.data());
    return push(lua, {FunctionType::Derivative, {checkFunction(lua, 1)}, {axis}});
  }

  /// Takes a path, and returns a name for `lookup`, the width, the height, and the least and the greatest sample.
  int loadImage(lua_State* lua) const {
    const std::filesystem::path path = (options_.moduleFolder / checkText(lua, 1)).lexically_normal();
    if (!options_.isTrusted && !confine(path, options_.moduleFolder)) {
      throw InputError({}, fmt::format("'{}' is hidden, or outside the script's folder", checkText(lua, 1)),
                       "if you trust the script, --trust lets it read any file");
    }
    if (options_.onLookup) options_.onLookup(path);
    ImageFile file = readLocated(path);
    const std::array<double, 4> facts{static_cast<double>(file.width), static_cast<double>(file.height),
                                      file.image.least, file.image.greatest};
    pushText(lua, remember(std::move(file.image)));
    for (double fact : facts) lua_pushnumber(lua, fact);
    return 5;
  }

 private:
  static ImageFile readLocated(const std::filesystem::path& path) try {
    return readImageFile(path);
  } catch (const InputError& error) {
    throw InputError({}, fmt::format("{}: {}", path.string(), error.diagnostic().message), error.diagnostic().hint);
  }

  /// A file may have changed since it was last loaded, and two may hold the same.
  std::string remember(Image image) const {
    size_t total = image.samples.size();
    for (const auto& [name, known] : resources_.images) {
      if (known->samples == image.samples) return name;
      total += known->samples.size();
    }
    if (total > kMaxImageSamples)
      throw InputError({}, fmt::format("the images have more than {} samples in all", kMaxImageSamples));
    return resources_.images
        .emplace(std::to_string(resources_.images.size()), std::make_shared<Image>(std::move(image)))
        .first->first;
  }

  bool isSound(const SourceNode& node, ir::Op op, ir::Type type, std::span<const ir::Type> operands) const {
    using enum ir::Op;
    const double constant = node.numbers[kTermConstant];
    if (op == X || op == Y || op == Z) {
      const bool isDrift = static_cast<CoordinatePart>(constant) == CoordinatePart::Drift;
      return type == (isDrift ? ir::Type::F32 : ir::Type::F64) && operands.empty();
    }
    if (!ir::fitsSignature(op, type, operands)) return false;
    const auto constantOf = [&](size_t operand) {
      const std::vector<double>& numbers = graph_[node.operands[operand]].numbers;
      return numbers[kTermOp] == static_cast<double>(Constant) ? numbers[kTermConstant] : std::nan("");
    };
    switch (op) {
      case Constant: return type == ir::Type::I32 ? constant == castToInt(constant) : type != ir::Type::Bool;
      case Convert: return operands[0] != ir::Type::Bool;
      case Bounded:
        return -kMaxImageSample <= constantOf(1) && constantOf(1) <= constantOf(2) && constantOf(2) <= kMaxImageSample;
      case Lookup: return resources_.images.contains(node.name);
      case Cache:
      case Seed: return true;
      default: return ir::infoOf(op).kind == ir::OpKind::Pure && op != Min && op != Max && op != AddRepeated;
    }
  }

  SourceId checkTerm(lua_State* lua, int index) const {
    const auto id = static_cast<uint64_t>(luaL_checkinteger(lua, index));
    luaL_argcheck(lua, id < graph_.size() && graph_[id].type == FunctionType::Term, index, "expected a term");
    return static_cast<SourceId>(id);
  }

  static SourceId checkFunction(lua_State* lua, int index) {
    const std::optional<SourceId> function = toFunction(lua, index);
    luaL_argcheck(lua, function.has_value(), index, "expected a density function");
    return function.value_or(0);
  }

  ir::Type typeOf(SourceId term) const { return static_cast<ir::Type>(graph_[term].numbers[kTermType]); }

  SourceId add(lua_State* lua, SourceNode node) const {
    requireRoom(graph_, options_);
    node.location = authorLocation(lua);
    return graph_.add(std::move(node));
  }

  int push(lua_State* lua, SourceNode node) const {
    pushFunction(lua, add(lua, std::move(node)));
    return 1;
  }

  SourceGraph& graph_;
  Resources& resources_;
  const ScriptOptions& options_;
};

}  // namespace

void addTermFunctions(LuaState& state, const ScriptTarget& target, const ScriptOptions& options) {
  const TermBuilder builder(target, options);
  state.addFunction("term", std::bind_front(&TermBuilder::term, builder));
  state.addFunction("finish_term", std::bind_front(&TermBuilder::finish, builder));
  state.addFunction("moved", std::bind_front(&TermBuilder::moved, builder));
  state.addFunction("derivative", std::bind_front(&TermBuilder::derivative, builder));
  state.addFunction("load_image", std::bind_front(&TermBuilder::loadImage, builder));
}

}  // namespace tuff::frontend
