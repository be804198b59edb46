#include "viewer/routes.h"

#include <fmt/format.h>

#include <cfloat>
#include <charconv>
#include <sstream>

#include <tbb/task_arena.h>
#include <future>
#include "runtime/seed.h"
#include "tools/heat_map.h"
#include "tools/layers.h"
#include "tools/meshing.h"

namespace tuff::viewer {
namespace {

using explain::Report;
using httplib::Response;
using Kind = LayerChoice::Kind;

constexpr int32_t kTilePixels = 128;
constexpr int32_t kMaxTilesInStrip = 8;
constexpr int32_t kMaxScale = 256;
constexpr int32_t kMaxSectionColumns = 2048;
/// It leaves room for a strip of tiles.
constexpr int32_t kFurthestView = kFurthestBlock - kMaxTilesInStrip * kTilePixels * kMaxScale;

/// A request's parameters, and the scene that they name.
class Asked {
 public:
  explicit Asked(const httplib::Request& request) : request_(request) {}

  bool has(const std::string& name) const { return request_.has_param(name); }
  std::string text(const std::string& name) const { return request_.get_param_value(name); }
  int64_t seed() const { return parseSeed(text("seed")); }

  template <class T = int32_t>
  T number(const std::string& name, T least = -kFurthestView, T greatest = kFurthestView) const {
    const std::string given = text(name);
    T value{};
    const auto [end, error] = std::from_chars(given.data(), given.data() + given.size(), value);
    if (error != std::errc() || end != given.data() + given.size() || !(value >= least && value <= greatest))
      throw tools::UsageError(fmt::format("{} must be a number from {} to {}", name, least, greatest));
    return value;
  }

  /// Some pixels, from a corner.
  Box pixels(int32_t across, int32_t along) const {
    const int32_t scale = number("scale", 1, kMaxScale);
    return {{number("x"), across, scale}, {has("y") ? number("y") : 0}, {number("z"), along, scale}};
  }

  LayerChoice layer(bool isUpright) const {
    const std::string name = text("layer");
    if (name == "function") {
      const auto end = [&](const char* key) { return number(key, -DBL_MAX, DBL_MAX); };
      return {Kind::Function, seed(), {}, text("function"), {end("low"), end("high")}};
    }
    if (name == "biomes") return {isUpright || has("y") ? Kind::BiomesAtY : Kind::Biomes, seed()};
    if (isUpright) return {Kind::Blocks, seed()};
    if (name == "terrain" || name == "overview")
      return {name == "terrain" ? Kind::Terrain : Kind::Overview, seed(),
              has("y") ? std::optional(number("y")) : std::nullopt};
    if (name == "height") return {Kind::Height, seed()};
    throw tools::UsageError("there is no such layer");
  }

 private:
  const httplib::Request& request_;
};

void answer(Response& response, const Report& report) {
  answerWithText(response, explain::textOf(report), "application/json");
}

/// Each thread that draws keeps megabytes of working memory, and there are far more connections than cores.
void onPainter(const std::function<void()>& work) {
  static auto& painters = *new httplib::ThreadPool(std::min(4, tbb::this_task_arena::max_concurrency()));
  const auto task = std::make_shared<std::packaged_task<void()>>(work);
  std::future<void> done = task->get_future();
  painters.enqueue([task] { (*task)(); });
  done.get();
}

/// Draws while the answer is being sent, since only then can it be told that the browser has stopped waiting.
void answerWithPicture(Response& response,
                       std::function<void(const tools::PngWriter::Sink&, const tools::Poll&)> draw) {
  struct Abandoned : std::exception {};
  response.set_chunked_content_provider("image/png", [draw = std::move(draw)](size_t, httplib::DataSink& sink) {
    try {
      std::string bytes;
      onPainter([&] {
        draw([&](std::string_view more) { bytes += more; },
             [&] {
               if (!sink.is_writable()) throw Abandoned();
             });
      });
      sink.write(bytes.data(), bytes.size());
      sink.done();
      return true;
    } catch (const Abandoned&) {
      return false;
    } catch (const std::exception& error) {
      fmt::print(stderr, "tuff: error: {}\n", error.what());
      return false;
    }
  });
}

/// A layer together with the scene that it needs.
struct Drawing {
  std::shared_ptr<Scene> scene;
  std::shared_ptr<const tools::MapSource> source;
};

void serveTile(const Asked& asked, const std::shared_ptr<Scene>& scene, Response& response) {
  const Box pixels =
      asked.pixels(kTilePixels * (asked.has("count") ? asked.number("count", 1, kMaxTilesInStrip) : 1), kTilePixels);
  answerWithPicture(response, [pixels, drawing = Drawing{scene, scene->layer(asked.layer(false))}](
                                  const auto& sink, const tools::Poll& poll) {
    tools::drawMap(sink, pixels, {drawing.source->survey}, poll);
  });
}

void serveSection(const Asked& asked, const std::shared_ptr<Scene>& scene, Response& response) {
  std::vector<Position> columns(asked.number("columns", 2, kMaxSectionColumns));
  for (size_t i = 0; i < columns.size(); ++i) {
    const auto along = [&](const char* from, const char* to) {
      return static_cast<int32_t>(std::lround(std::lerp(
          asked.number(from), asked.number(to), static_cast<double>(i) / static_cast<double>(columns.size() - 1))));
    };
    columns[i] = {along("x", "toX"), 0, along("z", "toZ")};
  }
  const WorldShape& shape = scene->world().facts().shape;
  answerWithPicture(
      response, [columns, rows = Extent{shape.minY, shape.height},
                 drawing = Drawing{scene, scene->layer(asked.layer(true))}](const auto& sink, const tools::Poll& poll) {
        tools::drawSection(sink, columns, rows, *drawing.source, poll);
      });
}

/// For the blocks from `x` and `z` to `toX` and `toZ`: a function's range, or the biomes there.
void serveLegend(const Asked& asked, const std::shared_ptr<Scene>& scene, Response& response) {
  const auto thinly = [&](const char* from, const char* to) {
    const int32_t first = asked.number(from);
    const int32_t length = asked.number(to, first) - first;
    const int32_t step = roundDown(length / 64, kQuartWidth) + kQuartWidth;
    return Extent{roundDown(first, kQuartWidth), length / step + 1, step};
  };
  const Box view{thinly("x", "toX"), {asked.has("y") ? asked.number("y") : 0}, thinly("z", "toZ")};
  if (asked.text("layer") == "function") {
    const std::shared_ptr<const Engine> function = scene->function(asked.text("function"));
    const auto range = tools::HeatRange::fitting(*function->makeSampler(asked.seed()), view);
    Report marks;
    for (double value : range.marks())
      marks.push_back({{"value", value}, {"colour", tools::hexOf(range.colourOf(value))}});
    return answer(response, {{"marks", marks}});
  }
  const tools::MapSource biomes = tools::biomeLayer(scene->world(), asked.seed(), !asked.has("y"));
  std::vector<tools::Spot> spots(view.volume());
  biomes.survey(view, spots);
  answer(response, {{"biomes", biomes.legend()}});
}

Chunk chunkAround(const WorldSource& world, int64_t seed, int32_t x, int32_t z) {
  Chunk found;
  world.makeGenerator(seed)->generate(world.facts().shape.chunks(x >> 4, z >> 4),
                                      [&](const Chunk& chunk) { found = chunk; });
  return found;
}

/// The block at `y`, or else the highest that is not air, up to any `ceiling`.
void serveBlock(const Asked& asked, const std::shared_ptr<Scene>& scene, Response& response) {
  const WorldFacts& world = scene->world().facts();
  const int32_t minY = world.shape.minY;
  Position at{asked.number("x"), 0, asked.number("z")};
  const Chunk chunk = chunkAround(scene->world(), asked.seed(), at.x, at.z);
  const auto blockThere = [&]() -> const BlockState& {
    return world
        .blocks[at.y < minY || at.y >= minY + world.shape.height ? kAir : chunk.at(columnInChunk(at.x, at.z), at.y)];
  };
  at.y = asked.has("y")
             ? asked.number("y")
             : std::min(minY + world.shape.height, asked.has("ceiling") ? asked.number("ceiling") : INT32_MAX);
  while (!asked.has("y") && at.y > minY && blockThere().kind() == BlockState::Kind::Air) --at.y;
  Report report{
      {"x", at.x},
      {"y", at.y},
      {"z", at.z},
      {"block", blockThere().describe()},
      {"biome", scene->world().biomeNames()[BiomeFinder(scene->world(), asked.seed()).ofBlocks({&at, 1})[0]]}};
  if (asked.has("function")) {
    double value = 0;
    scene->function(asked.text("function"))->makeSampler(asked.seed())->values({{at.x}, {at.y}, {at.z}}, {&value, 1});
    report["value"] = value;
  }
  answer(response, report);
}

/// A block of the world around a column, cut out from a little below its ground. Its origin is on that ground.
void serveModel(const Asked& asked, const std::shared_ptr<Scene>& scene, Response& response) {
  constexpr int32_t kReach = 64;
  constexpr int32_t kDepth = 56;
  const WorldShape& shape = scene->world().facts().shape;
  Position centre{asked.number("x"), 0, asked.number("z")};
  const int32_t top = std::clamp(asked.has("ceiling") ? asked.number("ceiling") + 1 : INT32_MAX, shape.minY + 1,
                                 shape.minY + shape.height);
  scene->world()
      .makeSampler(Query::Solid, asked.seed())
      ->heights({{centre.x}, {shape.minY, top - shape.minY}, {centre.z}}, {&centre.y, 1});
  if (centre.y == kNoHeight) centre.y = std::clamp(scene->world().facts().seaLevel, shape.minY, top - 1);
  const int32_t bottom = std::max(shape.minY, centre.y - kDepth);
  const mesh::Region region{{{centre.x - kReach, 2 * kReach}, {bottom, top - bottom}, {centre.z - kReach, 2 * kReach}},
                            centre,
                            /*isClosed=*/true};
  const mesh::BlockStore store = tools::storeBlocks(scene->world(), asked.seed(), region.blocks);
  const std::vector<mesh::Piece> pieces = mesh::meshRegion(region, nullptr, &store, 1);
  if (pieces.empty()) throw tools::UsageError("There is nothing here.");
  std::ostringstream bytes;
  mesh::writeGltf(pieces, /*isBinary=*/true, bytes);
  response.set_content(bytes.str(), "model/gltf-binary");
}

void serveInspection(const Asked& asked, const std::shared_ptr<Scene>& scene, Response& response) {
  answer(response, scene->inspect({asked.number("x"), asked.number("y"), asked.number("z")}, asked.seed()));
}

void serveExplanation(const Asked& asked, const std::shared_ptr<Scene>& scene, Response& response) {
  answer(response, *scene->explanation(asked.seed()));
}

}  // namespace

void answerWithText(Response& response, std::string text, const std::string& type) {
  const size_t size = text.size();
  response.set_content_provider(
      size, type, [text = std::move(text)](size_t offset, size_t length, httplib::DataSink& sink) {
        const std::string_view part = std::string_view(text).substr(std::min(offset, text.size()), length);
        return !part.empty() && sink.write(part.data(), part.size());
      });
}

void addRoutes(httplib::Server& server, Scenes& scenes, const std::string& seed) {
  server.Get("/state", [&scenes, seed](const httplib::Request& request, Response& response) {
    const Asked asked(request);
    if (asked.has("after")) scenes.waitAfter(asked.number("after"));
    // The headers go first, which tells the page that loading has begun. A type with a charset is not compressed.
    response.set_chunked_content_provider(
        "application/json; charset=utf-8",
        [&scenes, seed, world = asked.text("world")](size_t, httplib::DataSink& sink) {
          const auto [scene, error, revision, loadedAt] = scenes.current(world);
          const std::string text = explain::textOf({{"revision", revision},
                                                    {"loadedAt", loadedAt},
                                                    {"error", error},
                                                    {"seed", seed},
                                                    {"scene", scene ? scene->summary() : Report()}});
          sink.write(text.data(), text.size());
          sink.done();
          return true;
        });
  });
  for (const auto& [path, serve] : {std::make_pair("/tile", &serveTile),
                                    {"/section", serveSection},
                                    {"/legend", serveLegend},
                                    {"/block", serveBlock},
                                    {"/model", serveModel},
                                    {"/inspect", serveInspection},
                                    {"/explain", serveExplanation}}) {
    server.Get(path, [&scenes, serve = serve](const httplib::Request& request, Response& response) {
      const Asked asked(request);
      const Scenes::State state = scenes.current(asked.text("world"));
      if (!state.scene) throw tools::UsageError(state.error);
      serve(asked, state.scene, response);
    });
  }
}

}  // namespace tuff::viewer
