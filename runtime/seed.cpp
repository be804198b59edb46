#include "runtime/seed.h"

#include <charconv>
#include <filesystem>

#include "runtime/check.h"
#include "runtime/random.h"

namespace tuff {

int64_t parseSeed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) {
    throw BadArgument("the seed is blank; give a number or some text");
  }
  text = text.substr(first, text.find_last_not_of(kBlanks) + 1 - first);

  const std::string_view digits = text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
  int64_t seed = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), seed);
  if (error == std::errc() && end == digits.data() + digits.size()) return seed;
  try {
    return javaHash(std::filesystem::path(text).u16string());
  } catch (const std::filesystem::filesystem_error&) {
    throw BadArgument("the seed is not UTF-8 text");
  }
}

}  // namespace tuff
