// From what is loaded to a data pack, or to a script. All of it throws `InputError`.
#pragma once

#include <algorithm>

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

/// Functions under the names that `Workspace::select` finds them by once they have been exported.
struct NamedFunctions {
  CanonicalGraph graph;
  /// One for each root. That of a script's own function is empty.
  std::vector<std::string> names;

  SourceId operator[](const std::string& name) const {
    return graph.roots.at(std::ranges::find(names, name) - names.begin());
  }
};

struct ExportedPack {
  /// By path.
  std::map<std::string, std::string> files;
  NamedFunctions functions;
};

ExportedPack exportPack(Workspace& workspace, const ExportSubject& subject, int format);

struct ExportedScript {
  /// It needs no other source, and has a named local for each function that had an id or is shared.
  std::string text;
  NamedFunctions functions;
};

ExportedScript exportScript(Workspace& workspace, const ExportSubject& subject);

/// Throws `InputError`, naming each use of the library that no game can express.
void refuseLibraryFunctions(const CanonicalGraph& graph);

}  // namespace tuff::frontend
