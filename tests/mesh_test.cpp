#include "mesh/mesh.h"

#include <gmock/gmock.h>

#include <sstream>

#include "frontend/files.h"
#include "tests/support/worlds.h"
#include "tools/meshing.h"

namespace tuff::test {
namespace {

using mesh::Vector;

/// The number of edges that are not walked as often one way as the other, which a closed surface has none of.
size_t countOpenEdges(std::span<const mesh::Piece> pieces, const std::function<size_t(size_t piece)>& levelOf) {
  std::map<std::pair<Vector, Vector>, int> balance;
  for (size_t number = 0; const mesh::Piece& piece : pieces) {
    const std::vector<uint32_t>& indices = piece.levels[levelOf(number++)];
    for (size_t i = 0; i < indices.size() && !piece.isFluid; ++i) {
      const Vector& from = piece.vertices[indices[i]].position;
      const Vector& to = piece.vertices[indices[i / 3 * 3 + (i + 1) % 3]].position;
      balance[std::minmax(from, to)] += from < to ? 1 : from > to ? -1 : 0;
    }
  }
  return std::ranges::count_if(balance, [](const auto& edge) { return edge.second != 0; });
}

double volumeWithin(std::span<const mesh::Piece> pieces) {
  double volume = 0;
  for (const mesh::Piece& piece : pieces) {
    for (size_t i = 0; i < piece.levels[0].size() && !piece.isFluid; i += 3) {
      const auto at = [&](size_t corner, int axis) -> double {
        return piece.vertices[piece.levels[0][i + corner]].position[axis % 3];
      };
      for (int axis = 0; axis < 3; ++axis)
        volume += at(0, axis) * (at(1, axis + 1) * at(2, axis + 2) - at(1, axis + 2) * at(2, axis + 1)) / 6;
    }
  }
  return volume;
}

mesh::Field fieldOf(const Engine& engine) {
  return {[&](const Box& box, std::span<const uint64_t> wanted, std::span<double> values) {
            engine.makeSampler(0)->wantedValues(box, wanted, values);
          },
          1000, [](Position) { return mesh::Tint{}; }};
}

const std::string kCaverns = "df.noise('t:n', { first_octave = -4, amplitudes = { 1 } }) + (60 - df.y) / 60";

TEST(Meshes, ABallAcrossFourPiecesHasItsVolumeAndItsNormals) {
  const Engine ball = compiled(loadLua("return 400 - df.x * df.x - df.y * df.y - df.z * df.z").graph, Goal::Values);
  const mesh::Field field = fieldOf(ball);
  const std::vector<mesh::Piece> pieces = meshRegion({{{-64, 128}, {-30, 60}, {-64, 128}}}, &field, nullptr, 1);
  ASSERT_EQ(pieces.size(), 4);
  EXPECT_EQ(countOpenEdges(pieces, [](size_t) { return 0; }), 0);
  EXPECT_NEAR(volumeWithin(pieces) / (4 * M_PI / 3 * 8000), 1, 0.01);
  for (const mesh::Vertex& vertex : pieces[2].vertices) {
    for (int axis = 0; axis < 3; ++axis) ASSERT_NEAR(vertex.normal[axis], (vertex.position[axis] - 0.5) / 20, 0.04);
  }
}

TEST(Meshes, PiecesMeetWhateverTheirLevels) {
  const WorldEngine world(planOfScript("min_y = 0, height = 128, sea_level = 62, final_density = " + kCaverns), {});
  const Engine density = compiled(loadLua("return " + kCaverns).graph, Goal::Values);
  const mesh::Field field = fieldOf(density);
  const mesh::Region region{{{-70, 150}, {21, 77}, {13, 70}}, {}, /*isClosed=*/true};
  const mesh::BlockStore store = tools::storeBlocks(world, 0, region.blocks);
  for (const mesh::Field* smooth : {&field, static_cast<const mesh::Field*>(nullptr)}) {
    const std::vector<mesh::Piece> pieces = meshRegion(region, smooth, &store, 3);
    EXPECT_TRUE(std::ranges::any_of(pieces, &mesh::Piece::isFluid));
    EXPECT_LT(pieces[0].levels[2].size() * 4, pieces[0].levels[0].size());
    for (size_t stride : {0, 1, 2}) EXPECT_EQ(countOpenEdges(pieces, [=](size_t n) { return n * stride / 2 % 3; }), 0);
    EXPECT_GT(countOpenEdges(std::span(pieces).subspan(1), [](size_t) { return 0; }), 0);
    if (smooth != nullptr) continue;
    const std::vector<double> values = valuesOf(density, region.blocks);
    EXPECT_NEAR(volumeWithin(pieces), std::ranges::count_if(values, [](double value) { return value > 0; }), 0.01);
  }
}

TEST(Meshes, LeavingOutTheSkyLosesNoGroundEvenIfARuleClearsIt) {
  const WorldEngine world(
      planOfScript(
          "min_y = 0, height = 192, sea_level = 0, surface_rule = rule.when(rule.above(40), 'air'), final_density = " +
          kCaverns),
      {});
  const Engine density = compiled(loadLua("return " + kCaverns).graph, Goal::Values);
  const mesh::Field field = fieldOf(density);
  const mesh::Region region{{{0, 40}, {0, 192}, {0, 40}}, {}, /*isClosed=*/true};
  const mesh::BlockStore store = tools::storeBlocks(world, 0, region.blocks);
  EXPECT_LT(store.ceilingOf(region.blocks), 150);
  EXPECT_EQ(volumeWithin(meshRegion(region, &field, &store, 1)), volumeWithin(meshRegion(region, &field, nullptr, 1)));
}

TEST(Meshes, LoseNothingToSparingHiddenBlocksAndValues) {
  const std::string hills = "df.interpolated(" + kCaverns + ")";
  const WorldEngine world(planOfScript("min_y = 0, height = 128, sea_level = 50, surface_rule = rule.first { "
                                       "rule.when(rule.floor(0), 'grass_block'), rule.when(rule.noise('ice', 0), "
                                       "'sand'), 'dirt' }, final_density = " +
                                       hills),
                          {});
  const Engine density = compiled(loadLua("return " + hills).graph, Goal::Values);
  const auto meshOf = [&](const mesh::Region& region, Sight sight, bool sparesValues) {
    const mesh::BlockStore store = tools::storeBlocks(world, 0, region.blocks, sight);
    const mesh::Field field{[&](const Box& box, std::span<const uint64_t> wanted, std::span<double> values) {
                              std::ranges::fill(values, 1e9);
                              density.makeSampler(0)->wantedValues(box, wanted, values);
                            },
                            128, std::bind_front(&mesh::BlockStore::groundTintAt, &store)};
    std::vector<std::tuple<Vector, Vector, mesh::Tint>> corners;
    for (const mesh::Piece& piece : meshRegion(region, &field, sparesValues ? &store : nullptr, 1)) {
      for (uint32_t index : piece.isFluid ? std::span<const uint32_t>() : piece.levels[0])
        corners.emplace_back(piece.vertices[index].position, piece.vertices[index].normal, piece.vertices[index].tint);
    }
    return corners;
  };
  for (const Box& blocks : {Box{{-16, 80}, {0, 128}, {16, 32}}, Box{{-7, 30}, {31, 33}, {-70, 71}}}) {
    const auto expected = meshOf({blocks}, Sight::All, false);
    EXPECT_GT(expected.size(), 10000);
    EXPECT_TRUE(meshOf({blocks}, Sight::Exposed, true) == expected);
  }
}

TEST(Meshes, FieldsOfAnySizeGiveFiniteVerticesAndUnitNormals) {
  for (const double scale : {1e-300, 1e-44, 1e-20, 1e17, 1e30, 1e300}) {
    const Engine slope = compiled(loadLua("return 10.25 + df.x / 3 - df.y").graph, Goal::Values);
    mesh::Field field = fieldOf(slope);
    field.sample = [&, sample = field.sample](const Box& box, std::span<const uint64_t> wanted,
                                              std::span<double> values) {
      sample(box, wanted, values);
      for (double& value : values) value *= scale;
    };
    const std::vector<mesh::Piece> pieces = meshRegion({{{0, 9}, {0, 30}, {0, 9}}}, &field, nullptr, 1);
    for (const auto& [at, normal, tint] : pieces.at(0).vertices) {
      ASSERT_NEAR(at[1], 10.75 + (at[0] - 0.5) / 3, 1) << scale;
      ASSERT_NEAR(std::hypot(normal[0], normal[1], normal[2]), 1, 1e-3) << scale;
    }
  }
}

TEST(Meshes, TheCommandWritesAnObjForEachLevel) {
  const TempFolder folder;
  const fs::path flat = folder.write("flat.lua", "return 10.25 - require('tuff').y");
  const auto write = [&](const std::string& name, const std::string& rows) {
    return runTuff(
        {"mesh", flat, "--stage", "solid", "--size", "8", "--levels", "2", "--y", rows, "-o", folder.path() / name});
  };
  ASSERT_EQ(write("a.obj", "0,20").status, 0);
  std::istringstream lines(frontend::readFile(folder.path() / "a.obj"));
  int faces = 0;
  for (std::string line; std::getline(lines, line);) {
    faces += line.starts_with("f ") ? 1 : 0;
    EXPECT_THAT(line, testing::AnyOf(testing::Not(testing::StartsWith("v ")), testing::HasSubstr(" 10.75 ")));
  }
  EXPECT_EQ(faces, 2 * 8 * 8);
  EXPECT_TRUE(exists(folder.path() / "a.lod1.obj"));
  EXPECT_THAT(write("b.obj", "30,40").err, testing::HasSubstr("no surface"));
  EXPECT_EQ(write("b.stl", "0,20").status, 2);
  EXPECT_FALSE(exists(folder.path() / "b.obj"));
}

}  // namespace
}  // namespace tuff::test
