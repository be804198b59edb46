#include "frontend/image_file.h"

#include <fmt/format.h>
#include <png.h>
#include <re2/re2.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "frontend/diagnostic.h"
#include "frontend/files.h"
#include "frontend/input_limits.h"
#include "ir/formulas/term.h"

namespace tuff::frontend {
namespace {

void checkImageSize(const ImageFile& file, const Location& place) {
  if (file.width == 0 || file.height == 0 || file.width > kMaxImageSamples / file.height)
    throw InputError(place, fmt::format("an image must have from 1 to {} samples, and this has {} by {}",
                                        kMaxImageSamples, file.width, file.height));
}

ImageFile decodePng(std::string_view bytes, Location place) {
  struct Reader {
    png_structp png = nullptr;
    png_infop info = nullptr;
    ~Reader() { png_destroy_read_struct(&png, &info, nullptr); }
  } reader;
  const auto fail = [](png_structp png, png_const_charp cause) {
    throw InputError(*static_cast<Location*>(png_get_error_ptr(png)), fmt::format("cannot read the PNG: {}", cause));
  };
  png_structp png = reader.png =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, &place, fail, [](png_structp, png_const_charp) {});
  reader.info = png_create_info_struct(png);
  png_set_read_fn(png, &bytes, [](png_structp from, png_bytep out, size_t count) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(from));
    if (rest.copy(reinterpret_cast<char*>(out), count) < count) png_error(from, "it ends too soon");
    rest.remove_prefix(count);
  });
  png_read_info(png, reader.info);
  ImageFile file{png_get_image_width(png, reader.info), png_get_image_height(png, reader.info)};
  checkImageSize(file, place);
  png_set_expand_16(png);
  png_set_strip_alpha(png);
  png_set_swap(png);
  png_set_interlace_handling(png);
  png_read_update_info(png, reader.info);

  const size_t channels = png_get_channels(png, reader.info);
  std::vector<uint16_t> levels(file.width * file.height * channels);
  std::vector<png_bytep> rows;
  for (size_t row = 0; row < file.height; ++row)
    rows.push_back(reinterpret_cast<png_bytep>(&levels[row * file.width * channels]));
  png_read_image(png, rows.data());
  file.image.samples.reserve(file.width * file.height);
  for (auto pixel = levels.begin(); pixel != levels.end(); pixel += static_cast<ptrdiff_t>(channels)) {
    if (channels > 1 && (pixel[1] != pixel[0] || pixel[2] != pixel[0]))
      throw InputError(place, "the picture has colours, which could stand for heights in many ways",
                       "save it in greys");
    file.image.samples.push_back(static_cast<float>(*pixel) / UINT16_MAX);
  }
  return file;
}

template <class T>
float sampleAt(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return ir::toF32(static_cast<double>(value));
}

ImageFile decodeNpy(std::string_view bytes, const Location& place) {
  static const std::map<std::string, float (*)(const char*)> kReaders{
      {"f4", sampleAt<float>},    {"f8", sampleAt<double>},   {"b1", sampleAt<uint8_t>},  {"u1", sampleAt<uint8_t>},
      {"u2", sampleAt<uint16_t>}, {"u4", sampleAt<uint32_t>}, {"u8", sampleAt<uint64_t>}, {"i1", sampleAt<int8_t>},
      {"i2", sampleAt<int16_t>},  {"i4", sampleAt<int32_t>},  {"i8", sampleAt<int64_t>}};
  // The header's length comes before it, and may hold any byte.
  const size_t start = bytes.size() > 12 && bytes[6] == 1 ? 10 : 12;
  const size_t end = bytes.starts_with("\x93NUMPY") ? bytes.find('\n', start) : std::string_view::npos;
  if (end == std::string_view::npos) throw InputError(place, "this is not a file of NumPy's");
  const std::string header(bytes.substr(start, end - start));
  ImageFile file;
  std::string type;
  if (!RE2::PartialMatch(header, R"('descr': *'[<|](\w+)')", &type) || !kReaders.contains(type))
    throw InputError(place, "the array is not of plain little-endian numbers", "convert it with astype('<f4')");
  if (!RE2::PartialMatch(header, R"('shape': *\((\d+), *(\d+)(?:, *1)?,? *\))", &file.height, &file.width))
    throw InputError(place, "the array must have two axes, z and then x");
  checkImageSize(file, place);
  const size_t size = type[1] - '0';
  if (bytes.size() - end - 1 < file.width * file.height * size) throw InputError(place, "the file ends too soon");

  const bool isByColumn = RE2::PartialMatch(header, "'fortran_order': *True");
  const auto read = kReaders.at(type);
  file.image.samples.reserve(file.width * file.height);
  for (size_t row = 0; row < file.height; ++row) {
    for (size_t column = 0; column < file.width; ++column) {
      const float sample =
          read(&bytes[end + 1 + size * (isByColumn ? column * file.height + row : row * file.width + column)]);
      if (!(std::abs(sample) <= kMaxImageSample))
        throw InputError(place, fmt::format("element [{}, {}] is {}", row, column, sample),
                         fmt::format("samples must be within ±{}", kMaxImageSample));
      file.image.samples.push_back(sample);
    }
  }
  return file;
}

}  // namespace

ImageFile readImageFile(const std::filesystem::path& path) {
  const Location place = locationOfFile(path);
  if (extensionOf(path) != ".png" && extensionOf(path) != ".npy")
    throw InputError(place, "an image must be a .png or a .npy");
  const std::string bytes = readFile(path, kMaxImageBytes);
  ImageFile file = extensionOf(path) == ".png" ? decodePng(bytes, place) : decodeNpy(bytes, place);
  const auto [least, greatest] = std::ranges::minmax(file.image.samples);
  file.image.least = least;
  file.image.greatest = greatest;
  return file;
}

}  // namespace tuff::frontend
