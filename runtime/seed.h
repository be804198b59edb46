#pragma once

#include <cstdint>
#include <string_view>

namespace tuff {

/// The seed that the game makes of what is typed: a 64-bit integer as it is, and any other UTF-8 text by its hash.
/// Throws `BadArgument` for blank text, for which the game would pick a seed at random.
int64_t parseSeed(std::string_view text);

}  // namespace tuff
