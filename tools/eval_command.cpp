#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "tools/commands.h"
#include "tools/position_input.h"

namespace tuff::tools {
namespace {

constexpr size_t kGrain = 1024;

void printValues(ThreadSamplers& samplers, std::span<const Position> positions) {
  std::vector<double> values(positions.size());
  tbb::parallel_for(tbb::blocked_range<size_t>(0, positions.size(), kGrain),
                    [&](const tbb::blocked_range<size_t>& part) {
                      samplers.local().points(positions.subspan(part.begin(), part.size()),
                                              std::span(values).subspan(part.begin(), part.size()));
                    });
  for (double value : values) fmt::print("{}\n", value);
}

}  // namespace

void evalCommand(const CommonOptions& common, const EvalOptions& options) {
  const Query query = options.view == frontend::View::Point ? Query::Points : Query::ChunkPoints;
  Session session(common, query);
  forEachBatch(options.positions, limitOf(query),
               [&](std::span<const Position> batch) { printValues(session.samplers(), batch); });
}

}  // namespace tuff::tools
