#include "runtime/boundary.h"

#include <algorithm>

namespace tuff {

tuff_status report(tuff_status status, std::string_view message, tuff_error* error) noexcept {
  if (error == nullptr) return status;
  size_t length = std::min(message.size(), sizeof error->message - 1);
  // Half a letter would not be UTF-8.
  while (length < message.size() && length > 0 && (message[length] & 0xC0) == 0x80) --length;
  *std::copy_n(message.data(), length, error->message) = '\0';
  return error->status = status;
}

tuff_status reportException(tuff_error* error) noexcept try { throw; } catch (const StatusError& failure) {
  return report(failure.status, failure.what(), error);
} catch (const BadArgument& failure) {
  return report(TUFF_BAD_ARGUMENT, failure.what(), error);
} catch (const Unavailable& failure) {
  return report(TUFF_UNAVAILABLE, failure.what(), error);
} catch (const std::bad_alloc&) {
  return report(TUFF_NO_MEMORY, "there is not enough memory", error);
} catch (const std::exception& failure) {
  return report(TUFF_INTERNAL_ERROR, failure.what(), error);
} catch (...) {
  return report(TUFF_STOPPED, "the visitor threw an exception", error);
}

}  // namespace tuff
