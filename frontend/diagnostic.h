#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tuff::frontend {

/// Parts that are not known are empty or 0.
struct Location {
  std::shared_ptr<const std::string> file;
  int line = 0;
  int column = 0;
  /// From the top of a JSON file, as in `$.spline.points[2]`.
  std::string path;
  /// The file's contents, and the place in them, to quote the line from.
  std::shared_ptr<const std::string> text;
  size_t offset = 0;
};

Location locationOfFile(std::string file);

enum class Severity : uint8_t { Error, Warning, Note };

std::string_view nameOf(Severity severity);

struct Diagnostic {
  Location location;
  std::string message;
  /// What to do about it.
  std::string hint;
  Severity severity = Severity::Error;
  /// Whether the game's own data, which is not loaded, might settle it.
  bool needsVanilla = false;
  /// Whether a mod, or a pack that is not loaded, might.
  bool needsOthers = false;

  /// In a compiler's style.
  std::string format() const;
};

/// Mistakes in what the user supplied.
class InputError : public std::runtime_error {
 public:
  InputError(Location location, std::string message, std::string hint = "")
      : InputError(Diagnostic{std::move(location), std::move(message), std::move(hint)}) {}
  explicit InputError(const Diagnostic& diagnostic) : InputError(std::span(&diagnostic, 1)) {}
  /// There must be at least one.
  explicit InputError(std::span<const Diagnostic> diagnostics);

  /// The first.
  const Diagnostic& diagnostic() const { return diagnostics_->front(); }
  std::span<const Diagnostic> diagnostics() const { return *diagnostics_; }

 private:
  std::shared_ptr<const std::vector<Diagnostic>> diagnostics_;
};

/// Collects the faults of steps that do not depend on one another, so that none hides the next.
class Faults {
 public:
  /// Runs each step, and returns whether all succeeded.
  template <class... Step>
  bool attempt(Step... steps) {
    return std::ranges::count(std::initializer_list<bool>{attemptOne(steps)...}, false) == 0;
  }
  /// Throws `InputError` if there are any.
  void raise() const {
    if (!all.empty()) throw InputError(all);
  }

  std::vector<Diagnostic> all;

 private:
  template <class Step>
  bool attemptOne(Step& step) try {
    step();
    return true;
  } catch (const InputError& error) {
    add(error);
    return false;
  }
  void add(const InputError& error);
};

/// Runs every step, and throws the faults of all.
template <class... Step>
void attemptEach(Step... steps) {
  Faults faults;
  faults.attempt(steps...);
  faults.raise();
}

/// The same with a step for each item.
template <class Items, class Step>
void attemptForEach(const Items& items, Step step) {
  Faults faults;
  for (const auto& item : items) faults.attempt([&] { step(item); });
  faults.raise();
}

/// Text from a pack must not be able to drive the terminal.
std::string withoutControls(std::string_view text);

/// "did you mean ...?" for the candidate nearest to a misspelt name, or `otherwise` if none is near.
std::string suggest(std::string_view name, std::span<const std::string> candidates, const std::string& otherwise = "");

}  // namespace tuff::frontend
