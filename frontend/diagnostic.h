#pragma once

#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tuff::frontend {

/// Parts that are not known are empty or 0.
struct Location {
  std::shared_ptr<const std::string> file;
  int line = 0;
  int column = 0;
  /// From the top of a JSON file, as in `$.spline.points[2]`.
  std::string path;
};

Location locationOfFile(std::string file);

struct Diagnostic {
  Location location;
  std::string message;
  /// What to do about it.
  std::string hint;

  /// In a compiler's style, over one to three lines.
  std::string format(std::string_view severity) const;
};

/// A mistake in what the user supplied.
class InputError : public std::runtime_error {
 public:
  InputError(Location location, std::string message, std::string hint = "")
      : InputError(Diagnostic{std::move(location), std::move(message), std::move(hint)}) {}
  explicit InputError(Diagnostic diagnostic)
      : std::runtime_error(diagnostic.format("error")), diagnostic_(std::move(diagnostic)) {}

  const Diagnostic& diagnostic() const { return diagnostic_; }

 private:
  Diagnostic diagnostic_;
};

/// "did you mean ...?" for the candidate nearest to a misspelt name, or `otherwise` if none is near.
std::string suggest(std::string_view name, std::span<const std::string> candidates, const std::string& otherwise = "");

}  // namespace tuff::frontend
