#include "jit/linkage.h"

#include <algorithm>

namespace tuff::jit {

Value Linkage::layersOf(const ir::Graph& stage, const ir::Node& node, const Array& all) {
  const auto [entry, isNew] = firstLayers.try_emplace(node.attribute, layerCount);
  if (isNew) layerCount += program.noise.emplace_back(stage.tables().stacks[node.attribute]).layers.size();
  return all.field(entry->second * sizeof(SeededLayer), all.start().function().byte()).start();
}

int64_t Linkage::imageOf(const ir::Graph& stage, const ir::Node& node) {
  const std::shared_ptr<Image>& image = stage.tables().images[node.attribute];
  const int64_t number = std::ranges::find(program.images, image) - program.images.begin();
  if (number == std::ssize(program.images)) program.images.push_back(image);
  return number;
}

}  // namespace tuff::jit
