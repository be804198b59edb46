#include "tools/sample_array.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "frontend/diagnostic.h"
#include "runtime/sampler.h"
#include "tools/colours.h"
#include "tools/counting.h"
#include "tools/npy.h"
#include "tools/output_file.h"
#include "tools/png_writer.h"

namespace tuff::tools {

size_t SampleArray::size() const { return std::reduce(shape.begin(), shape.end(), size_t{1}, std::multiplies()); }

size_t SampleArray::bytes() const {
  return std::visit([](const auto& elements) { return std::span(elements).size_bytes(); }, data);
}

double SampleArray::operator[](size_t index) const {
  if (const auto* values = std::get_if<Values>(&data)) return (*values)[index];
  if (const auto* heights = std::get_if<Heights>(&data)) {
    return (*heights)[index] == kNoHeight ? std::nan("") : (*heights)[index];
  }
  if (const auto* ids = std::get_if<Ids>(&data)) return (*ids)[index];
  const size_t rows = shape.back();
  const size_t row = index % rows;
  return static_cast<double>((std::get<Bits>(data)[index / rows * ((rows + 63) / 64) + row / 64] >> (row % 64)) & 1);
}

SampleArray::Statistics SampleArray::statistics() const {
  const size_t total = size();
  if (const auto* bits = std::get_if<Bits>(&data)) {
    const size_t solid = countBits(*bits);
    const double share = static_cast<double>(solid) / static_cast<double>(total);
    return {total, solid, solid == total ? 1.0 : 0.0, solid > 0 ? 1.0 : 0.0, share, std::sqrt(share * (1 - share))};
  }
  Statistics result{.least = std::nan(""), .greatest = std::nan("")};
  const auto forEachNumber = [&](auto visit) {
    for (size_t i = 0; i < total; ++i) {
      if (const double value = (*this)[i]; !std::isnan(value)) visit(value);
    }
  };
  forEachNumber([&](double value) {
    ++result.count;
    result.aboveZero += value > 0 ? 1 : 0;
    result.least = result.least < value ? result.least : value;
    result.greatest = result.greatest > value ? result.greatest : value;
    result.mean += value;
  });
  result.mean /= static_cast<double>(result.count);
  forEachNumber([&](double value) { result.deviation += (value - result.mean) * (value - result.mean); });
  result.deviation = std::sqrt(result.deviation / static_cast<double>(result.count));
  return result;
}

std::vector<size_t> SampleArray::histogram(size_t bins, double least, double greatest) const {
  std::vector<size_t> counts(bins);
  for (size_t i = 0, total = size(); i < total; ++i) {
    const double value = (*this)[i];
    const double share = value == least ? 0 : (value - least) / (greatest - least);
    if (share >= 0 && share <= 1) ++counts[std::min(bins - 1, static_cast<size_t>(share * static_cast<double>(bins)))];
  }
  return counts;
}

void SampleArray::saveNpy(const std::filesystem::path& path) const {
  OutputFile file(path);
  file.stream() << npyHeader(std::array{"<f8", "<i4", "<u2", "|b1"}[data.index()], shape);
  if (std::holds_alternative<Bits>(data)) {
    std::vector<uint8_t> column(shape.back());
    for (size_t first = 0, total = size(); first < total; first += column.size()) {
      for (size_t row = 0; row < column.size(); ++row) column[row] = static_cast<uint8_t>((*this)[first + row]);
      file.write(column.data(), column.size());
    }
  } else {
    std::visit([&](const auto& elements) { file.write(elements.data(), bytes()); }, data);
  }
  file.commit();
}

void SampleArray::savePng(const std::filesystem::path& path, double black, double white,
                          std::span<const uint32_t> ramp) const {
  std::vector<size_t> sides = shape;
  std::erase(sides, 1);
  if (sides.size() != 2) {
    throw frontend::InputError(
        {}, fmt::format("a picture needs two axes longer than 1, and the shape is {}", fmt::join(shape, " x ")));
  }
  const bool isSection = shape.size() == 3 && shape.back() > 1;
  const size_t width = sides[isSection ? 0 : 1];
  const size_t height = sides[isSection ? 1 : 0];

  OutputFile file(path);
  PngWriter png(file.sink(), width, height);
  std::vector<Rgb> pixels(width);
  for (size_t row = 0; row < height; ++row) {
    for (size_t column = 0; column < width; ++column) {
      const double share =
          ((*this)[isSection ? column * height + height - 1 - row : row * width + column] - black) / (white - black);
      pixels[column] = roundedRgb(colourAlong(ramp, share));
    }
    png.writeRow(pixels);
  }
  png.finish();
  file.commit();
}

}  // namespace tuff::tools
