#include "frontend/diagnostic.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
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

bool continuesLetter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

/// The line, or as much of it as is near, and a caret below the place.
std::string quoteLine(const Location& location) {
  constexpr size_t kReach = 60;
  const std::string_view text = *location.text;
  const size_t at = std::min(location.offset, text.size());
  const size_t top = text.starts_with("\xEF\xBB\xBF") ? std::min<size_t>(at, 3) : 0;
  size_t start = at;
  size_t end = at;
  const auto goesOn = [&](size_t place, size_t distance) {
    return distance < kReach || (distance < kReach + 3 && continuesLetter(text[place]));
  };
  while (start > top && text[start - 1] != '\n' && goesOn(start, at - start)) --start;
  while (end < text.size() && text[end] != '\n' && text[end] != '\r' && goesOn(end, end - at)) ++end;
  const auto shown = [&](size_t first, size_t last) {
    std::string part(text.substr(first, last - first));
    std::ranges::replace(part, '\t', ' ');
    return withoutControls(part);
  };
  const std::string before = (start > top && text[start - 1] != '\n' ? "..." : "") + shown(start, at);
  const bool isCut = end < text.size() && text[end] != '\n' && text[end] != '\r';
  return fmt::format("\n{:>5} | {}{}{}\n      | {:>{}}", location.line, before, shown(at, end), isCut ? "..." : "", '^',
                     std::ranges::count_if(before, std::not_fn(continuesLetter)) + 1);
}

std::string formatAll(std::span<const Diagnostic> diagnostics) {
  constexpr size_t kMaxShown = 20;
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics.first(std::min(diagnostics.size(), kMaxShown))) {
    text += (text.empty() ? "" : "\n") + diagnostic.format();
  }
  if (diagnostics.size() > kMaxShown)
    text += fmt::format("\nand {} more, which 'tuff check' lists", diagnostics.size() - kMaxShown);
  return text;
}

}  // namespace

std::string withoutControls(std::string_view text) {
  std::string plain;
  for (char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    plain += code < ' ' || code == 0x7F ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
  }
  return plain;
}

std::string_view nameOf(Severity severity) {
  return std::array{"error", "warning", "note"}[static_cast<size_t>(severity)];
}

InputError::InputError(std::span<const Diagnostic> diagnostics)
    : std::runtime_error(formatAll(diagnostics)),
      diagnostics_(std::make_shared<const std::vector<Diagnostic>>(diagnostics.begin(), diagnostics.end())) {}

void Faults::add(const InputError& error) {
  for (const Diagnostic& fault : error.diagnostics()) {
    // Each step that looks into a value of the wrong kind says the same of it.
    if (all.empty() || all.back().format() != fault.format()) all.push_back(fault);
  }
}

Location locationOfFile(std::string file) { return {.file = std::make_shared<const std::string>(std::move(file))}; }

std::string Diagnostic::format() const {
  std::string text = location.file ? withoutControls(*location.file) : "tuff";
  if (location.line > 0) text += fmt::format(":{}", location.line);
  if (location.column > 0) text += fmt::format(":{}", location.column);
  text += fmt::format(": {}: {}", nameOf(severity), withoutControls(message));
  if (location.text && location.line > 0) text += quoteLine(location);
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
