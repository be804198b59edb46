#include <fmt/format.h>
#include <tiny_gltf.h>

#include <cmath>

#include "mesh/mesh.h"

namespace tuff::mesh {
namespace {

/// The format's colours are linear.
uint8_t linearOf(size_t level) {
  const double share = static_cast<double>(level) / 255;
  return static_cast<uint8_t>(
      std::lround(255 * (share < 0.04045 ? share / 12.92 : std::pow((share + 0.055) / 1.055, 2.4))));
}

class GltfBuilder {
 public:
  GltfBuilder(size_t bytes, size_t levels) {
    model.asset.version = "2.0";
    model.asset.generator = "Tuff " TUFF_VERSION;
    model.buffers.emplace_back().data.reserve(bytes);
    model.defaultScene = 0;
    for (size_t level = 0; level < levels; ++level) model.scenes.emplace_back().name = fmt::format("level {}", level);
    for (bool isFluid : {false, true}) {
      tinygltf::Material& material = model.materials.emplace_back();
      material.name = isFluid ? "fluid" : "ground";
      material.alphaMode = isFluid ? "BLEND" : "OPAQUE";
      material.pbrMetallicRoughness.metallicFactor = 0;
      material.pbrMetallicRoughness.roughnessFactor = isFluid ? 0.4 : 1;
      material.pbrMetallicRoughness.baseColorFactor = {1, 1, 1, isFluid ? 0.75 : 1};
    }
    for (size_t level = 0; level < linear_.size(); ++level) linear_[level] = linearOf(level);
  }

  void add(const Piece& piece) {
    std::vector<Vertex> vertices = piece.vertices;
    std::vector<double> least(3, HUGE_VAL);
    std::vector<double> greatest(3, -HUGE_VAL);
    for (Vertex& vertex : vertices) {
      for (int i = 0; i < 3; ++i) {
        vertex.tint[i] = linear_[vertex.tint[i]];
        least[i] = std::min<double>(least[i], vertex.position[i]);
        greatest[i] = std::max<double>(greatest[i], vertex.position[i]);
      }
    }
    addView(std::as_bytes(std::span(vertices)), TINYGLTF_TARGET_ARRAY_BUFFER).byteStride = sizeof(Vertex);
    tinygltf::Primitive primitive;
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.material = piece.isFluid ? 1 : 0;
    primitive.attributes["POSITION"] =
        addAccessor(offsetof(Vertex, position), vertices.size(), TINYGLTF_COMPONENT_TYPE_FLOAT, TINYGLTF_TYPE_VEC3);
    std::tie(model.accessors.back().minValues, model.accessors.back().maxValues) = std::tie(least, greatest);
    if (piece.hasNormals)
      primitive.attributes["NORMAL"] =
          addAccessor(offsetof(Vertex, normal), vertices.size(), TINYGLTF_COMPONENT_TYPE_FLOAT, TINYGLTF_TYPE_VEC3);
    primitive.attributes["COLOR_0"] =
        addAccessor(offsetof(Vertex, tint), vertices.size(), TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE, TINYGLTF_TYPE_VEC4);
    model.accessors.back().normalized = true;

    for (size_t level = 0; level < piece.levels.size(); ++level) {
      addView(std::as_bytes(std::span(piece.levels[level])), TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
      primitive.indices =
          addAccessor(0, piece.levels[level].size(), TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, TINYGLTF_TYPE_SCALAR);
      model.scenes[level].nodes.push_back(static_cast<int>(model.nodes.size()));
      model.nodes.emplace_back().mesh = static_cast<int>(model.meshes.size());
      model.nodes.back().name = fmt::format("{}_LOD{}", piece.name, level);
      model.meshes.emplace_back().primitives = {primitive};
    }
  }

  tinygltf::Model model;

 private:
  tinygltf::BufferView& addView(std::span<const std::byte> bytes, int target) {
    std::vector<unsigned char>& data = model.buffers[0].data;
    tinygltf::BufferView& view = model.bufferViews.emplace_back();
    std::tie(view.buffer, view.byteOffset, view.byteLength, view.target) =
        std::tuple(0, data.size(), bytes.size(), target);
    const auto* start = reinterpret_cast<const unsigned char*>(bytes.data());
    data.insert(data.end(), start, start + bytes.size());
    return view;
  }

  /// Into the last view.
  int addAccessor(size_t offset, size_t count, int componentType, int type) {
    tinygltf::Accessor& accessor = model.accessors.emplace_back();
    accessor.bufferView = static_cast<int>(model.bufferViews.size()) - 1;
    std::tie(accessor.byteOffset, accessor.count, accessor.componentType, accessor.type) =
        std::tie(offset, count, componentType, type);
    return static_cast<int>(model.accessors.size()) - 1;
  }

  std::array<uint8_t, 256> linear_{};
};

}  // namespace

void writeGltf(std::span<const Piece> pieces, bool isBinary, std::ostream& out) {
  size_t bytes = 0;
  for (const Piece& piece : pieces) {
    bytes += std::span(piece.vertices).size_bytes();
    for (const std::vector<uint32_t>& indices : piece.levels) bytes += std::span(indices).size_bytes();
  }
  // The library counts them in 32 bits, as text too.
  if (bytes > size_t{3} << 29) throw std::runtime_error("the mesh would be over 1.5 GB; make it in smaller areas");
  GltfBuilder builder(bytes, pieces[0].levels.size());
  for (const Piece& piece : pieces) builder.add(piece);
  tinygltf::TinyGLTF().WriteGltfSceneToStream(&builder.model, out, /*prettyPrint=*/false, isBinary);
}

}  // namespace tuff::mesh
