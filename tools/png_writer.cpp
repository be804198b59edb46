#include "tools/png_writer.h"

#include <png.h>

#include <stdexcept>
#include <string>

namespace tuff::tools {

PngWriter::Library::~Library() { png_destroy_write_struct(&png, &info); }

PngWriter::PngWriter(Sink sink, uint32_t width, uint32_t height, Pixels pixels) : sink_(std::move(sink)) {
  const auto fail = [](png_structp, const char* message) {
    throw std::runtime_error(std::string("cannot encode the picture: ") + message);
  };
  png_structp png = library_.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, nullptr);
  library_.info = png_create_info_struct(png);
  if (library_.info == nullptr) throw std::bad_alloc();
  png_set_write_fn(
      png, &sink_,
      [](png_structp self, png_bytep bytes, size_t count) {
        (*static_cast<Sink*>(png_get_io_ptr(self)))({reinterpret_cast<const char*>(bytes), count});
      },
      [](png_structp) {});
  const bool isGrey = pixels == Pixels::Grey16;
  png_set_IHDR(png, library_.info, width, height, isGrey ? 16 : 8, isGrey ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  // The defaults would take longer than generating the terrain.
  png_set_compression_level(png, 1);
  png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
  png_write_info(png, library_.info);
  png_set_swap(png);
}

void PngWriter::writeRow(std::span<const Rgb> row) {
  static_assert(sizeof(Rgb) == 3);
  png_write_row(library_.png, reinterpret_cast<png_const_bytep>(row.data()));
}

void PngWriter::writeRow(std::span<const uint16_t> row) {
  png_write_row(library_.png, reinterpret_cast<png_const_bytep>(row.data()));
}

void PngWriter::finish(std::string description) {
  std::string key = "Description";
  const png_text text{.compression = PNG_TEXT_COMPRESSION_NONE, .key = key.data(), .text = description.data()};
  if (!description.empty()) png_set_text(library_.png, library_.info, &text, 1);
  png_write_end(library_.png, library_.info);
}

}  // namespace tuff::tools
