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

}  // namespace tuff
