#include "frontend/diagnostic.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace tuff::frontend {
namespace {

size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> costs(b.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (char letter : a) {
    size_t diagonal = costs[0]++;
    for (size_t i = 0; i < b.size(); ++i) {
      const size_t replaced = diagonal + (letter == b[i] ? 0 : 1);
      diagonal = costs[i + 1];
      costs[i + 1] = std::min({replaced, costs[i] + 1, costs[i + 1] + 1});
    }
  }
  return costs.back();
}

std::string_view withoutNamespace(std::string_view id) { return id.substr(id.find(':') + 1); }

/// Text from a pack must not be able to drive the terminal.
std::string withoutControls(std::string_view text) {
  std::string plain;
  for (char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    plain += code < ' ' || code == 0x7F ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
  }
  return plain;
}

}  // namespace

Location locationOfFile(std::string file) { return {.file = std::make_shared<const std::string>(std::move(file))}; }

std::string Diagnostic::format(std::string_view severity) const {
  std::string text = location.file ? withoutControls(*location.file) : "tuff";
  if (location.line > 0) text += fmt::format(":{}", location.line);
  if (location.column > 0) text += fmt::format(":{}", location.column);
  text += fmt::format(": {}: {}", severity, withoutControls(message));
  if (!location.path.empty()) text += "\n  at " + withoutControls(location.path);
  if (!hint.empty()) text += "\n  hint: " + withoutControls(hint);
  return text;
}

std::string suggest(std::string_view name, std::span<const std::string> candidates, const std::string& otherwise) {
  size_t nearest = std::clamp<size_t>(withoutNamespace(name).size() / 3, 1, 3) + 1;
  std::string hint = otherwise;
  for (const std::string& candidate : candidates) {
    if (std::max(name.size(), candidate.size()) > 256) continue;
    // The right name in another namespace is as near as a name can be.
    const size_t distance = withoutNamespace(name) == withoutNamespace(candidate) ? 1 : editDistance(name, candidate);
    if (distance >= nearest) continue;
    nearest = distance;
    hint = fmt::format("did you mean '{}'?", candidate);
  }
  return hint;
}

}  // namespace tuff::frontend
