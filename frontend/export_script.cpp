#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "frontend/canonical.h"
#include "frontend/export.h"
#include "frontend/json_writer.h"
#include "frontend/noise_file.h"
#include "frontend/resource_id.h"
#include "frontend/schema.h"

namespace tuff::frontend {
namespace {

using enum FunctionType;

/// Lua allows 200 locals. The rest become fields of a table.
constexpr size_t kMaxLocals = 180;
/// A longer expression gets a name, which also keeps nesting within what Lua's parser takes.
constexpr size_t kMaxExpression = 90;
constexpr int kMaxSplineDepth = 12;

enum class Precedence : uint8_t { Sum, Product, Atom };

struct Expression {
  std::string text;
  Precedence precedence = Precedence::Atom;
  int splineDepth = 0;
};

/// -0 needs its point, or Lua would read an integer.
std::string spellNumber(double value) {
  if (std::isinf(value)) return value < 0 ? "-math.huge" : "math.huge";
  return value == 0 && std::signbit(value) ? "-0.0" : fmt::format("{}", value);
}
std::string spellSingle(double value) {
  return value == 0 ? spellNumber(value) : fmt::format("{}", static_cast<float>(value));
}

std::string quote(std::string_view text) {
  std::string quoted = "\"";
  for (char letter : text) {
    const bool isPlain = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
    quoted += isPlain ? std::string(1, letter) : fmt::format("\\{:03}", static_cast<unsigned char>(letter));
  }
  return quoted + '"';
}

std::string longString(const std::string& text) {
  std::string level = "=";
  while (text.find("]" + level) != std::string::npos) level += "=";
  return fmt::format("[{0}[\n{1}]{0}]", level, text);
}

std::string indent(const std::string& text) {
  std::string indented;
  for (char letter : text) indented += letter == '\n' ? "\n  " : std::string(1, letter);
  return indented;
}

std::string spellBlock(const JsonCursor& block) {
  if (block.is(Json::Kind::String)) return quote(block.string());
  const bool isLater = !block.find("Name");
  std::vector<std::string> properties;
  if (const std::optional<JsonCursor> listed = block.find(isLater ? "properties" : "Properties")) {
    for (const std::string& key : (*listed)->keys) properties.push_back(key + "=" + (*listed)[key].string());
  }
  return quote(block[isLater ? "id" : "Name"].string() +
               (properties.empty() ? "" : fmt::format("[{}]", fmt::join(properties, ","))));
}

class ScriptWriter {
 public:
  ScriptWriter(const CanonicalGraph& graph, const Game& game)
      : graph_(graph), game_(game), uses_(graph.nodes.size()), ids_(graph.nodes.size()) {
    for (SourceId root : graph.roots) ++uses_[targetOf(graph, root)];
    for (SourceId id = 0; id < graph.nodes.size(); ++id) {
      const SourceNode& node = graph.nodes[id];
      if (node.type == Reference) {
        ids_[targetOf(graph, id)] = node.name;
        continue;
      }
      for (SourceId operand : node.operands) ++uses_[targetOf(graph, operand)];
    }
    for (SourceId id = 0; id < graph.nodes.size(); ++id) expressions_.push_back(bind(id, spell(graph.nodes[id])));
  }

  const std::string& statements() const { return statements_; }
  const std::string& textOf(SourceId id) const { return expressions_[id].text; }

 private:
  Expression bind(SourceId id, Expression expression) {
    const SourceNode& node = graph_.nodes[id];
    // A constant stays a number: under a name it would be one to Lua too, and say no more.
    if (node.type == Reference || node.type == Constant) return expression;
    const bool isLong =
        node.type == Spline ? expression.splineDepth > kMaxSplineDepth : expression.text.size() > kMaxExpression;
    const bool isShared = uses_[id] > 1 && expression.text.size() > 20;
    if (ids_[id].empty() && !isLong && !isShared) return expression;

    const std::string name = freshName(!ids_[id].empty()    ? ids_[id]
                                       : !node.name.empty() ? node.name
                                                            : std::string(schemaOf(node.type).name));
    if (++locals_ == kMaxLocals) statements_ += "local more = {}\n";
    const std::string target = locals_ < kMaxLocals ? name : "more." + name;
    statements_ += fmt::format("{}{} = {}\n", locals_ < kMaxLocals ? "local " : "", target, expression.text);
    return {target};
  }

  std::string freshName(const std::string& id) {
    std::string stem = id.substr(id.find_last_of(":/") + 1);
    std::ranges::replace_if(stem, [](char letter) { return letter == '-' || letter == '.'; }, '_');
    if (stem[0] >= '0' && stem[0] <= '9') stem.insert(0, "_");
    std::string name = stem;
    while (!names_.insert(name).second) name = fmt::format("{}_{}", stem, ++repeats_[stem] + 1);
    return name;
  }

  const SourceNode& target(SourceId id) const { return graph_.nodes[targetOf(graph_, id)]; }
  bool isZero(SourceId id) const { return target(id).type == Constant && target(id).numbers[0] == 0; }
  std::string spellLiteral(double value) const { return game_.isBinary32 ? spellSingle(value) : spellNumber(value); }

  std::string atLeast(Precedence precedence, SourceId id) const {
    return expressions_[id].precedence < precedence ? "(" + textOf(id) + ")" : textOf(id);
  }

  Expression spell(const SourceNode& node) const {
    const std::vector<SourceId>& in = node.operands;
    const bool areBothLiteral = in.size() == 2 && target(in[0]).type == Constant && target(in[1]).type == Constant;
    if (node.type == Reference) return expressions_[in[0]];
    if (node.type == Constant) return {spellLiteral(node.numbers[0])};
    if (node.type == BlockX || node.type == BlockZ) return {fmt::format("df.{}", schemaOf(node.type).name)};
    if (node.type == At || node.type == Warp) {
      return {fmt::format("df.{}({}, {{ x = {}, y = {}, z = {} }})", schemaOf(node.type).name, textOf(in[0]),
                          textOf(in[1]), textOf(in[2]), textOf(in[3]))};
    }
    if (node.type == Add && !areBothLiteral) return spellSum(in[0], in[1]);
    if (node.type == Sub && !areBothLiteral)
      return {textOf(in[0]) + " - " + atLeast(Precedence::Product, in[1]), Precedence::Sum};
    if (node.type == CacheOnce && !node.numbers.empty())
      return {fmt::format("df.declare({}, {}, {})", textOf(in[0]), spellNumber(node.numbers[0]),
                          spellNumber(node.numbers[1]))};
    const bool divides = node.type == Div && game_.isBinary32 && !isZero(in[1]);
    if ((node.type == Mul || divides) && !areBothLiteral) {
      return {atLeast(Precedence::Product, in[0]) + (divides ? " / " : " * ") + atLeast(Precedence::Atom, in[1]),
              Precedence::Product};
    }
    if (node.type == Spline) return spellSpline(node);
    if (node.type == Noise ||
        (node.type == ShiftedNoise && game_.isBinary32 &&
         std::ranges::all_of(in, [&](SourceId shift) { return isZero(shift) && textOf(shift) == "0"; }))) {
      return {fmt::format("df.noise({}, {{ xz_scale = {}, y_scale = {} }})", quote(node.name),
                          spellNumber(node.numbers[0]), spellNumber(node.numbers[1]))};
    }
    return spellCall(node);
  }

  Expression spellSum(SourceId a, SourceId b) const {
    const bool subtracts = !game_.isBinary32 && target(b).type == Constant && target(b).numbers[0] < 0;
    return {
        textOf(a) + (subtracts ? " - " + spellNumber(-target(b).numbers[0]) : " + " + atLeast(Precedence::Product, b)),
        Precedence::Sum};
  }

  Expression spellSpline(const SourceNode& node) const {
    Expression spline{"df.spline(" + textOf(node.operands[0]) + ", {\n"};
    for (size_t i = 0; i + 1 < node.operands.size(); ++i) {
      const SourceId value = node.operands[i + 1];
      const double slope = node.numbers[2 * i + 1];
      spline.text +=
          fmt::format("  {{ {}, {}{} }},\n", spellSingle(node.numbers[2 * i]),
                      target(value).type == Constant ? spellSingle(target(value).numbers[0]) : indent(textOf(value)),
                      slope == 0 && !std::signbit(slope) ? "" : ", slope = " + spellSingle(slope));
    }
    spline.text += "})";
    for (SourceId operand : node.operands) {
      spline.splineDepth = std::max(spline.splineDepth, expressions_[operand].splineDepth + 1);
    }
    return spline;
  }

  Expression spellCall(const SourceNode& node) const {
    // `df.noise` takes no shifts, and `df.interpolated` needs no cells.
    const bool isEarlier = node.type == ShiftedNoise || (node.type == Interpolated && node.numbers.empty());
    const Schema& schema = schemaOf(node.type, isEarlier ? 0 : game_.format);
    std::vector<std::string> arguments;
    for (const auto& [field, operands, numbers] : fieldValues(node, schema)) {
      using Kind = Field::Kind;
      std::vector<std::string> items;
      for (SourceId operand : operands) items.push_back(textOf(operand));
      for (double number : numbers) {
        const bool isLiteral = field.kind == Kind::Literal || field.kind == Kind::Literals;
        items.push_back(field.kind == Kind::Choice ? quote(field.choices[static_cast<size_t>(number)])
                        : isLiteral                ? spellLiteral(number)
                                                   : spellNumber(number));
      }
      const bool isList = field.kind == Kind::Functions || field.kind == Kind::Literals || field.kind == Kind::Point;
      arguments.push_back(isList                      ? fmt::format("{{ {} }}", fmt::join(items, ", "))
                          : field.kind == Kind::Noise ? quote(node.name)
                                                      : items[0]);
    }
    return {fmt::format("df.{}({})", schema.name, fmt::join(arguments, ", "))};
  }

  const CanonicalGraph& graph_;
  const Game& game_;
  std::vector<int> uses_;
  std::vector<std::string> ids_;
  std::vector<Expression> expressions_;
  std::string statements_;
  size_t locals_ = 0;
  std::map<std::string, int> repeats_;
  std::set<std::string> names_{"df",    "math",   "more",     "and",  "break", "do",    "else",  "elseif", "end",
                               "false", "for",    "function", "goto", "if",    "in",    "local", "nil",    "not",
                               "or",    "repeat", "return",   "then", "true",  "until", "while"};
};

std::string spellNoises(Resources& resources, const Game& game) {
  std::string text;
  for (const std::string& id : resources.listOwn(kNoises)) {
    const NoiseParameters noise = readNoiseParameters(resources.get(kNoises, id, {}), game);
    std::vector<std::string> amplitudes;
    for (double amplitude : noise.amplitudes) amplitudes.push_back(spellNumber(amplitude));
    const char* normalise = std::array{"false", "true", "\"legacy\""}[static_cast<size_t>(noise.normalisation)];
    const std::string later =
        game.isBinary32 ? fmt::format(", base_amplitude = {}, normalize = {}", noise.baseAmplitude, normalise) : "";
    text += fmt::format("df.noise({}, {{ first_octave = {}, amplitudes = {{ {} }}{} }})\n", quote(id),
                        noise.firstOctave, fmt::join(amplitudes, ", "), later);
  }
  return text.empty() ? text : text + "\n";
}

}  // namespace

ExportedScript exportScript(Workspace& workspace, const ExportSubject& subject) {
  const World& world = subject.world;
  const Game& game = workspace.game();
  ExportedScript script;
  std::vector<std::string>& names = script.functions.names;
  if (subject.function) names.emplace_back();
  std::ranges::copy_if(routerFieldNames(), std::back_inserter(names),
                       [&](const std::string& name) { return !subject.function && world.findField(name); });
  std::vector<SourceId> roots;
  for (const std::string& name : names)
    roots.push_back(subject.function ? *subject.function : workspace.select(world, name));
  const CanonicalGraph& graph = script.functions.graph = workspace.gather(roots);
  refuseLibraryFunctions(graph);
  const ScriptWriter writer(graph, game);

  std::string& text = script.text;
  text = fmt::format("local df = require \"tuff\"\n{}\n{}{}\nreturn ",
                     game.isBinary32 ? fmt::format("df.game {}\n", quote(game.name)) : "",
                     spellNoises(workspace.resources(), game), writer.statements());
  if (subject.function) {
    text += writer.textOf(graph.roots[0]) + "\n";
    return script;
  }

  const JsonCursor& settings = *world.settings;
  const auto add = [&](std::string_view key, const auto& value) { text += fmt::format("  {} = {},\n", key, value); };
  text += "df.world {\n";
  add("id", quote(world.id));
  add("min_y", world.shape.minY);
  add("height", world.shape.height);
  for (const char* key : {"size_horizontal", "size_vertical"}) {
    if (const std::optional<JsonCursor> size = settings["noise"].find(key)) add(key, size->number());
  }
  add("sea_level", world.seaLevel);
  for (const char* key : {"default_block", "default_fluid"}) add(key, spellBlock(settings[key]));
  for (const char* key : {"legacy_random_source", "aquifers_enabled", "ore_veins_enabled", "disable_mob_generation"}) {
    if (const std::optional<JsonCursor> flag = settings.find(key)) add(key, flag->boolean());
  }
  if (settings.find("aquifers")) add("aquifers_enabled", true);
  if (const std::optional<JsonCursor> biome = settings.find("biome")) add("biome", quote(biome->string()));
  for (size_t i = 0; i < names.size(); ++i) add(names[i], indent(writer.textOf(graph.roots[i])));
  for (const char* key : {"biomes", "spawn_target", "surface_rule", "material_rule"}) {
    if (const std::optional<JsonCursor> value = settings.find(key)) {
      add(key, !value->is(Json::Kind::String) ? longString(writeJson(**value))
               : normaliseId(value->string()) ? quote(value->string())
                                              : longString(value->string()));
    }
  }
  text += "}\n";
  return script;
}

}  // namespace tuff::frontend
