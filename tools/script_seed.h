#pragma once

#include <cstdint>
#include <optional>
#include <utility>

namespace tuff::tools {

/// The seed of something that a script samples: one that it was given, or else the one that a search has reached.
class ScriptSeed {
 public:
  explicit ScriptSeed(const int64_t& usual) : usual_(usual) {}

  void set(int64_t own) { own_ = own; }
  int64_t value() const { return own_.value_or(usual_); }
  /// Whether the value is another than at the last call.
  bool update() { return std::exchange(last_, value()) != value(); }

 private:
  const int64_t& usual_;
  std::optional<int64_t> own_;
  std::optional<int64_t> last_;
};

}  // namespace tuff::tools
