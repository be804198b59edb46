// From what is loaded to a data pack, or to a script. Both throw `InputError`.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "frontend/workspace.h"

namespace tuff::frontend {

/// A world with its whole router, one function of it, or with `isFunctionsOnly` all the functions that sources define.
struct ExportSubject {
  World world;
  std::optional<SourceId> function;
  /// The id that a pack gives the function.
  std::string functionId;
  bool isFunctionsOnly = false;
};

/// The fields of a world's router that it has, or with a format those that such a game reads.
std::vector<std::string> exportedFields(const World& world, std::optional<int> format = {});

/// The contents of a pack's files, by path.
std::map<std::string, std::string> exportPack(Workspace& workspace, const ExportSubject& subject, int format);

/// A script that needs no other source, with a named local for each function that had an id or is shared.
std::string exportScript(Workspace& workspace, const ExportSubject& subject);

}  // namespace tuff::frontend
