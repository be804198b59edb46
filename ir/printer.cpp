#include "ir/printer.h"

#include <fmt/format.h>

#include <algorithm>

namespace tuff::ir {
namespace {

std::string describe(const NoiseStack& stack) {
  std::string text = stack.name.empty() ? fmt::format("seed+{}", stack.seedOffset) : stack.name;
  // A stack that forks after it has drawn holds both halves.
  const auto isFork = [](const SeedingStep& step) { return step.action == SeedingStep::Action::Fork; };
  const auto forks = std::ranges::count_if(stack.seeding, isFork);
  if (forks > 0 && std::ranges::is_partitioned(stack.seeding, isFork)) text += fmt::format(" half {}", forks);
  if (stack.seeding.front().action == SeedingStep::Action::Discard) {
    text += fmt::format(" after {}", stack.seeding.front().number);
  }
  if (stack.layers[0].slopeAxis >= 0) text += fmt::format(", slope along {}", "xyz"[stack.layers[0].slopeAxis]);
  return text + fmt::format(", {} layer{}", stack.layers.size(), stack.layers.size() == 1 ? "" : "s");
}

std::string describe(const Spline& spline) {
  std::vector<std::string> pieces;
  for (const SplinePiece& piece : spline) {
    const SplineValue value = piece.near;
    pieces.push_back(value.operand == 0 ? fmt::format("{}: {}", piece.from, value.constant)
                                        : fmt::format("{}: #{}", piece.from, value.operand));
  }
  return fmt::format("{}", fmt::join(pieces, ", "));
}

std::string describe(const Descent& descent) { return fmt::format("by {} to {}", descent.step, descent.bottom); }

std::string describeAttribute(const Tables& tables, const Node& node) {
  switch (node.op) {
    case Op::Perlin: return describe(tables.stacks[node.attribute]);
    case Op::Seed: return tables.stacks[node.attribute].name;
    case Op::Lookup: return fmt::format("{} samples", tables.images[node.attribute]->samples.size());
    case Op::Spline: return describe(tables.splines[node.attribute]);
    case Op::TopSurface: return describe(tables.descents[node.attribute]);
    case Op::Search: return describe(tables.searches[node.attribute].descent);
    case Op::Interpolated: {
      const Interpolation& how = tables.interpolations[node.attribute];
      return fmt::format("{}x{} {}", how.cell.width, how.cell.height,
                         std::array{"xyz", "yxz", "stepped"}[static_cast<size_t>(how.order)]);
    }
    default: return node.kind() == OpKind::Port ? std::to_string(node.attribute) : "";
  }
}

std::string describeAnalysis(const Node& node) {
  std::string axes;
  for (int axis = 0; axis < 3; ++axis) axes += (node.axes & (1 << axis)) != 0 ? "xyz"[axis] : '-';
  if (node.type == Type::Bool) return axes;
  return node.isTame() ? fmt::format("{} [{:.4g}, {:.4g}]", axes, node.range.lo, node.range.hi) : axes + " wild";
}

void printBody(const Graph& graph, const std::string& indent, std::string& text) {
  std::vector<std::string> names;
  const auto listOf = [&](std::span<const Id> ids) {
    std::string list;
    for (Id id : ids) list += (list.empty() ? " " : ", ") + names[id];
    return list;
  };
  int number = 0;
  for (Id id : graph.ids()) {
    const Node& node = graph[id];
    if (const auto constant = node.constant()) {
      names.push_back(node.type == Type::Bool  ? fmt::format("{}", *constant != 0)
                      : node.type == Type::F32 ? fmt::format("{}f", toF32(*constant))
                                               : fmt::format("{}", *constant));
      continue;
    }
    names.push_back(fmt::format("%{}", number++));
    const std::string attribute = describeAttribute(graph.tables(), node);
    const std::string line =
        fmt::format("{}{}: {} = {}{}{}", indent, names.back(), nameOf(node.type), infoOf(node.op).name,
                    attribute.empty() ? "" : "[" + attribute + "]", listOf(node.operands));
    text += fmt::format("{:<48} ; {}\n", line, describeAnalysis(node));
    if (node.op == Op::Search) printBody(graph.tables().searches[node.attribute].test, indent + "    ", text);
  }
  text += fmt::format("{}return{}\n", indent, listOf(graph.results));
}

}  // namespace

std::string print(const Graph& graph) {
  std::string text;
  printBody(graph, "", text);
  return text;
}

std::string print(const Schedule& schedule) {
  std::string text;
  for (Stage stage : allStages()) {
    if (schedule.stages[stage].results.empty()) continue;
    text += fmt::format("{}stage {}\n", text.empty() ? "" : "\n", nameOf(stage));
    printBody(schedule.stages[stage], "  ", text);
  }
  return text;
}

}  // namespace tuff::ir
