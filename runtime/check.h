#pragma once

#include <stdexcept>
#include <string>

namespace tuff {

/// A fault in Tuff or in its caller. Input that reaches one should have been refused earlier.
struct InternalError : std::logic_error {
  using std::logic_error::logic_error;
};

inline void check(bool holds, const char* expectation) {
  if (!holds) throw InternalError(std::string("expected that ") + expectation);
}

/// A request that makes no sense, whatever the world.
struct BadArgument : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A request for what this world was not made with, or cannot do.
struct Unavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace tuff
