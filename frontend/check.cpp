#include "frontend/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "frontend/inventory.h"
#include "frontend/pack_metadata.h"
#include "frontend/review.h"
#include "frontend/value_review.h"

namespace tuff::frontend {
namespace {

void append(std::vector<Diagnostic>& all, std::vector<Diagnostic> more) {
  std::ranges::move(more, std::back_inserter(all));
}

void checkPacks(Workspace& workspace, std::vector<Diagnostic>& problems) {
  for (const OpenSource& source : workspace.sources()) {
    if (!source.pack) continue;
    if (source.pack->hasFolderOnTop()) {
      problems.push_back({locationOfFile(source.path),
                          "the game passes over this archive, because the pack lies in a folder of it",
                          "zip what is in the folder, and not the folder", Severity::Warning});
    }
    try {
      const PackMetadata metadata(*source.pack);
      append(problems, metadata.overlayObjections(workspace.game().format));
      append(problems, metadata.objections());
    } catch (const InputError& error) {
      std::ranges::copy(error.diagnostics(), std::back_inserter(problems));
    }
  }
  append(problems, workspace.resources().strayFolders());
  for (ResourceKind kind : kResourceKinds) {
    for (const std::string& file : workspace.resources().strayFiles(kind)) {
      problems.push_back({locationOfFile(file), "the game passes over this file, because its name is not an id",
                          "use lower-case letters, digits, _ - and ., and end it in .json", Severity::Warning});
    }
  }
}

/// Looks at the functions that have no fault.
std::vector<Diagnostic> reviewFunctions(Workspace& workspace, std::span<const SourceId> sound,
                                        std::vector<SourceId> roots, bool includesVanilla) try {
  const std::unordered_set<SourceId> isSound(sound.begin(), sound.end());
  std::erase_if(roots, [&](SourceId root) { return !isSound.contains(root); });
  // What a faulty function uses is reviewed as if it stood alone.
  std::unordered_set<SourceId> isUsed;
  for (SourceId id : sound) isUsed.insert(workspace.graph()[id].operands.begin(), workspace.graph()[id].operands.end());
  std::ranges::copy_if(sound, std::back_inserter(roots), [&](SourceId id) { return !isUsed.contains(id); });

  const World world;
  const Game& game = workspace.game();
  const CanonicalGraph graph = workspace.inDialect(canonicalise(workspace.graph(), sound, roots).graph, world);
  const auto isOfInterest = [&](const Location& location) {
    return includesVanilla || !workspace.resources().isVanilla(location);
  };
  std::vector<Diagnostic> problems = review(graph, game, Thoroughness::Full);
  if (std::ranges::count(problems, Severity::Error, &Diagnostic::severity) == 0) {
    Noises noises(workspace.resources(), game, world.algorithm);
    append(problems, reviewValues({graph, noises, world.shape, {View::Bare}}, game,
                                  [&](const SourceNode& node) { return isOfInterest(node.location); }));
  }
  std::erase_if(problems, [&](const Diagnostic& problem) {
    return problem.severity != Severity::Error && !isOfInterest(problem.location);
  });
  return problems;
} catch (const InputError& error) {
  return {error.diagnostics().begin(), error.diagnostics().end()};
}

/// Whether the game defines an id cannot be told without its data.
void excuseVanillaIds(std::vector<Diagnostic>& problems, const std::string& remedy) {
  const auto first = std::ranges::find_if(problems, &Diagnostic::needsVanilla);
  if (first == problems.end()) return;
  Diagnostic summary{first->location, "", remedy, Severity::Warning};
  const std::string example = first->message;
  const size_t count = std::erase_if(problems, std::mem_fn(&Diagnostic::needsVanilla));
  summary.message = fmt::format("{}, unless by the game. {} such use{} and what depends on {} went unchecked", example,
                                count, count == 1 ? "" : "s", count == 1 ? "it" : "them");
  problems.push_back(summary);
}

void putInOrder(std::vector<Diagnostic>& problems) {
  const auto placeOf = [](const Diagnostic& problem) {
    const Location& at = problem.location;
    return std::tuple(at.file ? std::string_view(*at.file) : "", at.line, at.column, std::string_view(problem.message));
  };
  // Of two that say the same, the graver stays.
  std::ranges::stable_sort(problems, {},
                           [&](const Diagnostic& problem) { return std::pair(placeOf(problem), problem.severity); });
  problems.erase(std::ranges::unique(problems, {}, placeOf).begin(), problems.end());
}

}  // namespace

Report checkSources(Workspace& workspace) {
  Resources& resources = workspace.resources();
  const bool includesVanilla = workspace.sources().empty() && resources.hasAllOfVanilla();
  Report report;
  std::vector<Diagnostic>& problems = report.problems;
  checkPacks(workspace, problems);
  const std::vector<SourceId> roots = readAllFunctions(workspace, problems, includesVanilla);
  Linker::Linked linked = workspace.link(roots);
  append(problems, std::move(linked.faults));
  append(problems, reviewFunctions(workspace, linked.order, roots, includesVanilla));
  append(problems, workspace.graph().objections);
  append(problems, workspace.takeRemarks());
  putInOrder(problems);
  excuseVanillaIds(problems, resources.vanillaRemedy());

  for (ResourceKind kind : kResourceKinds) {
    for (const std::string& id : resources.listOwn(kind)) {
      if (auto definitions = resources.definitionsOf(kind, id); definitions.size() > 1)
        report.overrides.push_back({kind, id, std::move(definitions)});
    }
  }
  return report;
}

std::vector<Provenance> provenanceOf(const Resources& resources, const std::string& id) {
  std::vector<Provenance> all;
  for (ResourceKind kind : kResourceKinds) {
    if (auto definitions = resources.definitionsOf(kind, id); !definitions.empty())
      all.push_back({kind, id, std::move(definitions)});
  }
  return all;
}

}  // namespace tuff::frontend
