#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <cmath>
#include <iostream>

#include "tools/commands.h"
#include "tools/coordinates.h"

namespace tuff::tools {
namespace {

constexpr size_t kBatch = size_t{1} << 16;
constexpr size_t kGrain = 1024;

void printValues(ThreadSamplers& samplers, std::span<const Position> positions) {
  std::vector<double> values(positions.size());
  tbb::parallel_for(tbb::blocked_range<size_t>(0, positions.size(), kGrain),
                    [&](const tbb::blocked_range<size_t>& part) {
                      samplers.local().points(positions.subspan(part.begin(), part.size()),
                                              std::span(values).subspan(part.begin(), part.size()));
                    });
  for (double value : values) fmt::print("{}\n", value);
  std::fflush(stdout);
}

void evaluateInput(ThreadSamplers& samplers) {
  std::ios::sync_with_stdio(false);
  std::vector<Position> batch;
  std::string line;
  for (int number = 1; std::getline(std::cin, line); ++number) {
    if (number == 1 && line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    const auto coordinates = parseCoordinates(std::string_view(line).substr(0, line.find('#')));
    if (!coordinates || (!coordinates->empty() && coordinates->size() != 3)) {
      printValues(samplers, batch);
      frontend::Location location = frontend::locationOfFile("<stdin>");
      location.line = number;
      throw frontend::InputError(location, fmt::format("expected x y z, found '{:.60}'", line),
                                 fmt::format("a position is three whole numbers, none beyond {}", kCoordinateLimit));
    }
    if (!coordinates->empty()) batch.push_back({(*coordinates)[0], (*coordinates)[1], (*coordinates)[2]});
    // Whoever is typing, or waiting at the other end of a pipe, gets an answer now.
    if (batch.size() == kBatch || std::cin.rdbuf()->in_avail() <= 0) {
      printValues(samplers, batch);
      batch.clear();
    }
  }
  printValues(samplers, batch);
}

}  // namespace

void evalCommand(const CommonOptions& common, const EvalOptions& options) {
  const Session session(common);
  const Engine engine = session.compile(Goal::Points, options.view);
  ThreadSamplers samplers(engine, session.seed());
  if (options.positions.empty()) return evaluateInput(samplers);
  printValues(samplers, options.positions);
}

}  // namespace tuff::tools
