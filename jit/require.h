// LLVM's errors as exceptions.
#pragma once

#include <llvm/Support/Error.h>

#include <stdexcept>

namespace tuff::jit {

inline void require(llvm::Error error) {
  if (error) throw std::runtime_error("cannot link the kernels: " + llvm::toString(std::move(error)));
}

template <class T>
T require(llvm::Expected<T> expected) {
  require(expected.takeError());
  return std::move(*expected);
}

}  // namespace tuff::jit
