#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "jit/aot/linker.h"
#include "jit/aot/world_object.h"
#include "tools/commands.h"
#include "tools/output_file.h"
#include "tools/project_files.h"
#include "tools/stopwatch.h"

namespace tuff::tools {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHeaderMark = "// Made by tuff compile.";

void checkPrefix(const std::string& prefix) {
  const auto isPart = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (prefix.empty() || !std::ranges::all_of(prefix, isPart) || std::isdigit(prefix[0]) != 0)
    throw UsageError("--prefix must be a name in C: letters, digits and underscores, with no digit first");
  if (prefix == "tuff") throw UsageError("--prefix tuff is taken: tuff_open is the function that opens sources");
}

void requireOwnHeader(const fs::path& header) {
  if (is_regular_file(header) && !frontend::readFile(header).starts_with(kHeaderMark)) {
    throw frontend::InputError(frontend::locationOfFile(header),
                               "the header would replace a file that Tuff did not write",
                               "give the library another name or folder");
  }
}

std::string headerFor(const std::string& prefix) {
  return fmt::format(R"({} It needs no other header of Tuff's.
{}
#ifdef __cplusplus
extern "C"
#endif
/// Opens the world in this library. It may be called any number of times, from any thread.
__attribute__((visibility("default"))) tuff_status {}_open(tuff_world** world, tuff_error* error);
)",
                     kHeaderMark, projectFile("include/tuff/tuff.h").value(), prefix);
}

/// Also fills in the entries that `onGpu` has.
std::vector<jit::VariantCode> compileVariants(const frontend::WorldPlan& plan, const std::vector<jit::Target>& targets,
                                              GpuFunctions& onGpu, const CommonOptions& common) {
  const std::optional<jit::KernelCache> cache = cacheOf(common);
  std::vector<jit::VariantCode> variants;
  for (const jit::Target& target : targets)
    variants.push_back({target, std::vector<jit::ObjectCode>(plan.functions.size())});
  tbb::parallel_for(
      FunctionId{0}, plan.functions.size(),
      [&](FunctionId id) {
        const ir::Schedule schedule =
            ir::runPasses(plan.functions[id].graph, {plan.functions[id].goal, common.optimise});
        for (size_t number = 0; number < variants.size(); ++number)
          variants[number].functions[id] =
              jit::ObjectCode::of(schedule, targets[number], cache, fmt::format("kernel.{}.{}", number, id));
        if (!onGpu.contains(id)) return;
        jit::ObjectCode code = jit::ObjectCode::of(schedule, jit::Target::gpu(), cache);
        onGpu.at(id) = {std::move(code.program), std::move(code.bytes)};
      },
      tbb::simple_partitioner());
  return variants;
}

}  // namespace

void compileCommand(const CommonOptions& common, const CompileOptions& options) {
  const std::string extension = options.output.extension();
  if (extension != ".so" && extension != ".a") throw UsageError("the name after -o must end in .so or .a");
  if (common.backend != Backend::Jit)
    throw UsageError("a library holds compiled kernels, so --backend does not apply; for a GPU, use --target cuda");
  checkPrefix(options.prefix);
  const auto kind = extension == ".so" ? jit::LibraryKind::Shared : jit::LibraryKind::Static;
  jit::Platform platform;
  std::vector<jit::Target> targets;
  try {
    platform = jit::Platform::named(options.target == kGpuName ? "" : options.target);
    targets = platform.targets(common.cpu);
  } catch (const BadArgument& error) {
    throw UsageError(error.what());
  }
  const fs::path headerPath = fs::path(options.output).replace_extension(".h");
  requireOwnHeader(headerPath);

  const Stopwatch stopwatch;
  const std::unique_ptr<frontend::Workspace> workspace = openWorkspace(common.sources);
  const frontend::WorldPlan plan = frontend::planForHosts(*workspace, workspace->world(common.world), options.stage,
                                                          common.function, options.others);
  printWarnings(plan.warnings);
  GpuFunctions onGpu;
  for (FunctionId id = 0; id < plan.functions.size(); ++id) {
    if (options.target == kGpuName && plan.recipe.isBulk(id)) onGpu[id] = {};
  }
  const std::vector<jit::VariantCode> variants = compileVariants(plan, targets, onGpu, common);

  std::vector<std::string> openers{options.prefix + "_open"};
  if (kind == jit::LibraryKind::Shared && options.prefix != kDefaultPrefix)
    openers.push_back(fmt::format("{}_open", kDefaultPrefix));
  const std::string world = jit::emitWorldObject(plan.recipe, variants, onGpu, openers);
  std::vector<std::string_view> objects{world};
  for (const jit::VariantCode& variant : variants) {
    for (const jit::ObjectCode& function : variant.functions) objects.push_back(function.bytes);
  }
  const std::string bytes = jit::linkLibrary(platform, kind, objects, openers);

  const std::string text = headerFor(options.prefix);
  OutputFile library(options.output);
  OutputFile header(headerPath);
  library.write(bytes.data(), bytes.size());
  header.write(text.data(), text.size());
  library.commit();
  header.commit();
  fmt::print(stderr, "wrote {} ({:.1f} MB) and {} in {:.1f} s; {} opens it\n", options.output.string(),
             static_cast<double>(bytes.size()) / 1e6, headerPath.string(), stopwatch.seconds(), openers[0]);
}

}  // namespace tuff::tools
