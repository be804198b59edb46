#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

struct png_struct_def;
struct png_info_def;

#include "tools/colours.h"

namespace tuff::tools {

/// Writes a picture from the top row down, holding none of it.
class PngWriter {
 public:
  enum class Pixels : uint8_t { Colour, Grey16 };
  using Sink = std::function<void(std::string_view bytes)>;

  PngWriter(Sink sink, uint32_t width, uint32_t height, Pixels pixels = Pixels::Colour);

  void writeRow(std::span<const Rgb> row);
  void writeRow(std::span<const uint16_t> row);
  void finish(std::string description = "");

 private:
  struct Library {
    png_struct_def* png = nullptr;
    png_info_def* info = nullptr;
    ~Library();
  };
  Sink sink_;
  Library library_;
};

}  // namespace tuff::tools
