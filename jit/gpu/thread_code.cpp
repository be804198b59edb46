#include "jit/gpu/thread_code.h"

#include "ir/walk.h"
#include "jit/perlin.h"
#include "jit/simple_ops.h"
#include "jit/simplex.h"
#include "jit/spline.h"

namespace tuff::jit {
namespace {

class ThreadEmitter {
 public:
  ThreadEmitter(Linkage& linkage, const LaunchView& launch, const ir::Graph& stage)
      : linkage_(linkage), launch_(launch), stage_(stage), layers_(launch.layers()), f_(layers_.start().function()) {}

  std::vector<Value> run(const PortReader& read) {
    std::vector<Value> values(stage_.size());
    const auto valuesOf = [&](std::span<const ir::Id> ids) {
      std::vector<Value> some;
      for (ir::Id id : ids) some.push_back(values[id]);
      return some;
    };
    // Computing each value just before its first use keeps the fewest of them in registers.
    for (ir::Id id : ir::postorder(stage_.results, [&](ir::Id user) { return std::span(stage_[user].operands); })) {
      const ir::Node& node = stage_[id];
      values[id] = node.kind() == ir::OpKind::Port ? read(node).to(f_.typeOf(node.type))
                                                   : evaluate(node, valuesOf(node.operands));
    }
    return valuesOf(stage_.results);
  }

 private:
  Value evaluate(const ir::Node& node, std::span<const Value> in) {
    switch (node.op) {
      case ir::Op::Constant: return f_.constant(std::bit_cast<double>(node.attribute), f_.typeOf(node.type));
      case ir::Op::Seed: return seedWord(layersOf(node));
      case ir::Op::Spline: return splineAtPoint(stage_.tables().splines[node.attribute], in);
      case ir::Op::Lookup: {
        const Value size = f_.integer(stage_.tables().images[node.attribute]->samples.size()).to(f_.i32());
        return lookUp(launch_.image(linkage_.imageOf(stage_, node)), size, in[0]);
      }
      case ir::Op::Search: return search(stage_.tables().searches[node.attribute], in);
      default: return node.kind() == ir::OpKind::Guarded ? noise(node, in) : applyPure(stage_, node, in);
    }
  }

  Value noise(const ir::Node& node, std::span<const Value> in) {
    const Value layers = layersOf(node);
    const Variable value(f_.constant(0, f_.typeOf(node.type)));
    f_.when(in[0].lane(0), [&] {
      value.set(node.op == ir::Op::Perlin ? sumAtPoint(layers, stage_.tables().stacks[node.attribute].layers.size(),
                                                       kindOf(stage_, node), in.subspan(1))
                                          : simplexAtPoint(layers, node.op, in[1], in[2]));
    });
    return *value;
  }

  Value search(const ir::Search& how, std::span<const Value> in) {
    const auto& [bottom, step] = how.descent;
    const Variable y(ir::searchStart(in[1], step).to(f_.i32()));
    const Variable found(f_.constant(bottom, f_.f64()));
    f_.when((in[0] && *y > bottom).lane(0), [&] {
      f_.loop([&] {
        const Value here = *y;
        const Value stops = ThreadEmitter(linkage_, launch_, how.test).run([&](const ir::Node& port) {
          return port.attribute == 0 ? here : in[1 + port.attribute];
        })[0];
        found.set(select(stops, toF64(here), *found));
        y.set(here - how.descent.step);
        return (!stops && *y >= how.descent.bottom).lane(0);
      });
    });
    return *found;
  }

  Value layersOf(const ir::Node& node) { return linkage_.layersOf(stage_, node, layers_); }

  Linkage& linkage_;
  const LaunchView& launch_;
  const ir::Graph& stage_;
  Array layers_;
  Function& f_;
};

}  // namespace

std::vector<Value> evaluateInThread(Linkage& linkage, const LaunchView& launch, const ir::Graph& stage,
                                    const PortReader& read) {
  return ThreadEmitter(linkage, launch, stage).run(read);
}

}  // namespace tuff::jit
