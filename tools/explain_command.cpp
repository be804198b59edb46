#include <fmt/format.h>

#include "explain/explanation.h"
#include "runtime/seed.h"
#include "tools/commands.h"

namespace tuff::tools {

void explainCommand(const CommonOptions& common, const ExplainOptions& options) {
  if (common.backend != Backend::Jit) throw UsageError("explain measures compiled kernels, so it takes no --backend");
  const std::unique_ptr<frontend::Workspace> workspace = openWorkspace(common.sources);
  printWarnings(workspace->takeRemarks());
  const auto [report, graph] = explain::explainFunction(*workspace, workspace->world(common.world), common.function,
                                                        parseSeed(common.seed), engineOptions(common, Goal::Solid));
  fmt::print("{}", options.graphviz ? graph
                   : options.json   ? explain::textOf(report) + "\n"
                                    : explain::formatReport(report));
}

}  // namespace tuff::tools
