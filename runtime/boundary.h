// The edge of the C API, where exceptions become statuses.
#pragma once

#include <cfenv>
#include <string_view>

#include "runtime/check.h"
#include "tuff/tuff.h"

namespace tuff {

/// A failure that knows its status.
struct StatusError : std::runtime_error {
  StatusError(tuff_status status, const std::string& message) : std::runtime_error(message), status(status) {}

  tuff_status status;
};

/// Fills in `error`, if there is one, and returns the status.
tuff_status report(tuff_status status, std::string_view message, tuff_error* error) noexcept;

/// For the exception that is being handled.
tuff_status reportException(tuff_error* error) noexcept;

/// Sets the default rounding, and subnormal numbers, which a host may have switched off.
class DefaultArithmetic {
 public:
  DefaultArithmetic() {
    std::fegetenv(&hosts_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultArithmetic() { std::fesetenv(&hosts_); }
  DefaultArithmetic(const DefaultArithmetic&) = delete;
  DefaultArithmetic& operator=(const DefaultArithmetic&) = delete;

 private:
  std::fenv_t hosts_{};
};

template <class Work>
tuff_status guarded(tuff_error* error, Work work) noexcept try {
  const DefaultArithmetic arithmetic;
  work();
  return report(TUFF_OK, "", error);
} catch (...) {
  return reportException(error);
}

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) throw BadArgument(std::string(name) + " is null");
  return *pointer;
}

}  // namespace tuff
