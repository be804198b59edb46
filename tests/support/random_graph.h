#pragma once

#include "ir/graph.h"
#include "tests/support/dice.h"

namespace tuff::test {

/// An unoptimised function made of any of the ops that lowering can produce. Some are awkward, with NaN, infinities,
/// zeros of both signs and huge noise scales. The rest are tame, like terrain, so that the pruning passes have work.
ir::Graph randomGraph(Dice& dice);

/// A small box, of any size, alignment and step.
Box randomBox(Dice& dice);

}  // namespace tuff::test
