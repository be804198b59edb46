#include "frontend/pack_metadata.h"

namespace tuff::frontend {
namespace {

std::optional<Document> readDocument(const Files& files, const std::string& path) {
  const std::optional<std::string> text = files.read(path);
  return text ? std::optional(parseJson(*text, files.describe(path))) : std::nullopt;
}

/// A number, or a list of a major and a minor number.
int majorOf(const JsonCursor& format) {
  const bool isPair = format.is(Json::Kind::List) && !format->items.empty();
  return (isPair ? format.list()[0] : format).integer(0, INT32_MAX);
}

DeclaredFormat declare(const JsonCursor& format) { return {majorOf(format), format.location()}; }

bool appliesTo(const JsonCursor& overlay, int format) {
  const auto spans = [&](const JsonCursor& least, const JsonCursor& greatest) {
    return majorOf(least) <= format && format <= majorOf(greatest);
  };
  // Games before 1.21.9 read only `formats`, and later ones prefer the two ends.
  constexpr int kFirstWithEnds = 82;
  const std::optional<JsonCursor> formats = overlay.find("formats");
  if (overlay.find("min_format") && (format >= kFirstWithEnds || !formats)) {
    return spans(overlay["min_format"], overlay["max_format"]);
  }

  const JsonCursor range = overlay["formats"];
  if (range.is(Json::Kind::Object)) return spans(range["min_inclusive"], range["max_inclusive"]);
  if (!range.is(Json::Kind::List)) return spans(range, range);
  if (range->items.size() != 2) range.fail("expected the least and the greatest format");
  return spans(range.list()[0], range.list()[1]);
}

}  // namespace

PackMetadata::PackMetadata(const Files& pack) : document_(readDocument(pack, "pack.mcmeta")) {}

std::optional<DeclaredFormat> PackMetadata::format() const {
  if (!document_) return std::nullopt;
  const JsonCursor pack = JsonCursor(*document_)["pack"];
  for (const char* key : {"pack_format", "min_format"}) {
    if (const std::optional<JsonCursor> format = pack.find(key)) return declare(*format);
  }
  return std::nullopt;
}

std::vector<std::string> PackMetadata::overlaysFor(int format) const {
  const std::optional<JsonCursor> overlays = document_ ? JsonCursor(*document_).find("overlays") : std::nullopt;
  std::vector<std::string> folders;
  for (const JsonCursor& overlay : overlays ? (*overlays)["entries"].list() : std::vector<JsonCursor>()) {
    const JsonCursor directory = overlay["directory"];
    const std::string& name = directory.string();
    if (name.empty() || name == ".." || name.find_first_of(std::string_view("/\\\0", 3)) != std::string::npos) {
      directory.fail("an overlay must be a folder directly inside the pack");
    }
    if (appliesTo(overlay, format)) folders.push_back(name + "/");
  }
  return folders;
}

std::optional<DeclaredFormat> formatOfGame(const Files& game) {
  const std::optional<Document> document = readDocument(game, "version.json");
  if (!document) return PackMetadata(game).format();
  const JsonCursor version = JsonCursor(*document)["pack_version"];
  if (!version.is(Json::Kind::Object)) return declare(version);
  return declare(version[version.find("data_major") ? "data_major" : "data"]);
}

}  // namespace tuff::frontend
