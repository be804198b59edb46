// The command line. CLI11 is slow to compile, so only this file sees it.
#include <fmt/format.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <CLI/CLI.hpp>
#include <functional>
#include <map>

#include <charconv>
#include <csignal>
#include "tools/commands.h"
#include "tools/coordinates.h"
#include "tools/reference.h"

namespace tuff::tools {
namespace {

enum ExitStatus : uint8_t { kDone = 0, kBadInput = 1, kBadUsage = 2, kInternalError = 70 };

template <class Choice>
CLI::Option* addChoice(CLI::App& command, const std::string& name, Choice& chosen,
                       const std::vector<std::pair<std::string, Choice>>& choices, const std::string& help) {
  std::vector<std::string> names;
  for (const auto& choice : choices) names.push_back(choice.first);
  const auto choose = [&chosen, choices](const std::string& text) {
    chosen = std::ranges::find(choices, text, &std::pair<std::string, Choice>::first)->second;
  };
  return command.add_option_function<std::string>(name, choose, help)
      ->check(CLI::IsMember(names).description(""))
      ->type_name(fmt::format("{}", fmt::join(names, "|")));
}

/// CLI11 would read 010 as 8, and clamp what overflows.
std::vector<int32_t> readNumbers(const std::string& text, const std::string& form, int32_t least) {
  const auto most = static_cast<size_t>(std::ranges::count(form, ',') + 1);
  const size_t fewest = most - std::ranges::count(form, '[');
  const int32_t greatest = least == INT32_MIN ? INT32_MAX : kCoordinateLimit;
  const std::optional<std::vector<int32_t>> numbers = parseCoordinates(text);
  if (!numbers || numbers->size() < fewest || numbers->size() > most || std::ranges::min(*numbers) < least ||
      std::ranges::max(*numbers) > greatest) {
    throw CLI::ValidationError(
        fmt::format("expected {}, in whole numbers from {} to {}; found '{}'", form, least, greatest, text));
  }
  return *numbers;
}

using Numbers = const std::vector<int32_t>&;

CLI::Option* addNumbers(CLI::App& command, const std::string& name, const std::string& form, int32_t least,
                        const std::function<void(Numbers)>& take, const std::string& help) {
  return command.add_option(name, help)->type_name(form)->each([=](const std::string& text) {
    take(readNumbers(text, form, least));
  });
}

CLI::Option* addCount(CLI::App& command, const std::string& name, int32_t& count, const std::string& help) {
  return addNumbers(command, name, "N", 1, [&count](Numbers numbers) { count = numbers[0]; }, help);
}

void addView(CLI::App& command, frontend::View& view) {
  addChoice(command, "--view", view, {{"point", frontend::View::Point}, {"chunk", frontend::View::Chunk}},
            "As the game asks for one block, or as it fills a chunk (default: chunk)");
}

void addPositions(CLI::App& command, std::vector<Position>& positions) {
  addNumbers(
      command, "--at", "X,Y,Z", INT32_MIN, [&positions](Numbers at) { positions.push_back({at[0], at[1], at[2]}); },
      "May be repeated; without it, 'x y z' lines are read from standard input")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void addRows(CLI::App& command, RowChoice& rows, const std::string& help) {
  addNumbers(
      command, "--y", "LOW[,HIGH]", -kCoordinateLimit,
      [&rows](Numbers ends) {
        if (ends.front() > ends.back()) throw CLI::ValidationError("the lower row comes first");
        rows.ends = {ends.front(), ends.back()};
      },
      help);
}

void addScript(CLI::App& command, RunOptions& options) {
  command.add_option("SCRIPT", options.script, "The script")->required()->type_name("");
  command.add_option("ARGS", options.arguments, "Its arguments; put -- before any that start with a dash")
      ->type_name("");
}

template <class Choice>
void addStage(CLI::App& command, Choice& stage, const std::string& help) {
  addChoice<Choice>(command, "--stage", stage,
                    {{"solid", Reach::Solid}, {"noise", Reach::Noise}, {"surface", Reach::Surface}}, help);
}

void addArea(CLI::App& command, Area& area) {
  addNumbers(
      command, "--center", "X,Z", -kCoordinateLimit,
      [&area](Numbers at) { std::tie(area.centerX, area.centerZ) = std::pair(at[0], at[1]); }, "Default: 0,0");
  addNumbers(
      command, "--size", "W[,H]", 1,
      [&area](Numbers size) { std::tie(area.width, area.length) = std::pair(size.front(), size.back()); },
      fmt::format("In blocks (default: {})", area.width));
}

CLI::Option* addOutput(CLI::App& command, std::filesystem::path& output, const std::string& help) {
  return command
      .add_option_function<std::string>(
          "-o,--output", [&output](const std::string& path) { output = path; }, help)
      ->required()
      ->type_name("PATH");
}

std::vector<CommandHelp> helpOf(const CLI::App& app) {
  std::vector<CommandHelp> commands;
  for (const CLI::App* command : app.get_subcommands({})) {
    CommandHelp& help = commands.emplace_back(CommandHelp{command->get_name(), command->get_description()});
    for (const CLI::Option* option : command->get_options()) {
      if (option == command->get_help_ptr() || option->get_group().empty()) continue;
      help.options.push_back({CLI::detail::split(option->get_name(/*positional=*/true, /*all_options=*/true), ','),
                              option->get_items_expected() > 0 ? option->get_type_name() : "",
                              option->get_description(), option->get_group() == "Common options"});
    }
  }
  return commands;
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "tuff " TUFF_VERSION);
    app_.add_flag_callback(
        "--manual", [this] { action_ = [this] { fmt::print("{}", manualPage(app_.get_footer(), helpOf(app_))); }; },
        "Print the man page");
    app_.add_flag_callback(
        "--completion", [this] { action_ = [this] { fmt::print("{}", bashCompletion(helpOf(app_))); }; },
        "Print the completion script for bash");
    app_.require_subcommand(0, 1);
    app_.footer(
        "A SOURCE is a .lua script, a .json function, a data pack as a folder, .zip or .jar, or a saved world; later\n"
        "ones override earlier ones. With no source and no --game, commands use the built-in desert. Those that only "
        "sample\n"
        "also take a .so from 'tuff compile'.");
    addEval();
    addChunk();
    addBiome();
    addLocate();
    addBench();
    addIr();
    addExplain();
    addRender();
    addMesh();
    addCount(addCommand("serve", "Show the sources in a browser, and redraw when they are saved", serve_, serveCommand),
             "--port", serve_.port, "Default: any that is free");
    addGenerate();
    addSearch();
    addScript(addCommand("run", "Run a script that samples terrain and writes files", run_, runCommand, "--source"),
              run_);
    addCommand("repl", "Try expressions at a prompt", repl_, replCommand);
    addExport();
    addCheck();
    addCompile();
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      throw UsageError(error.what());
    }
    if (!action_) {
      fmt::print(stderr, "{}", app_.help());
      return kBadUsage;
    }
    constexpr int32_t kMaxThreads = 1024;
    if (threads_ > kMaxThreads) throw UsageError(fmt::format("--threads may be at most {}", kMaxThreads));
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads_);
    tbb::task_arena(threads_).execute(action_);
    if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), "cannot write the results");
    return kDone;
  }

 private:
  template <class Options>
  CLI::App& addCommand(const std::string& name, const std::string& help, const Options& options,
                       void (*perform)(const CommonOptions&, const Options&),
                       const std::string& sourceOption = "SOURCE",
                       const std::function<void(CLI::App&)>& addFirst = {}) {
    CLI::App& command = *app_.add_subcommand(name, help);
    if (addFirst) addFirst(command);
    command.callback([this, &options, perform] { action_ = [this, &options, perform] { perform(common_, options); }; });
    command
        .add_option_function<std::vector<std::string>>(
            sourceOption,
            [this](const std::vector<std::string>& paths) { common_.sources.paths.assign(paths.begin(), paths.end()); },
            "Scripts, functions and packs")
        ->type_name(sourceOption == "SOURCE" ? "" : "PATH")
        ->allow_extra_args(sourceOption == "SOURCE");
    command.option_defaults()->group("Common options");
    command.add_option("--game", common_.sources.game, "Vanilla data: a jar, a folder, or an installed version")
        ->type_name("PATH|VERSION");
    CLI::Option* settings = command
                                .add_option("--settings", common_.world.settings,
                                            "Noise settings (default: the sources' only ones, else the overworld)")
                                ->type_name("ID");
    command
        .add_option("--dimension", common_.world.dimension, "Take the settings from a dimension, such as the_nether")
        ->type_name("ID")
        ->excludes(settings);
    command.add_option("--preset", common_.world.preset, "The world preset that supplies dimensions (default: normal)")
        ->type_name("ID")
        ->excludes(settings);
    command
        .add_option("--function", common_.function, "A noise router field or a function id (default: final_density)")
        ->type_name("NAME");
    command.add_option("--seed", common_.seed, "As typed into the game (default: 0)");
    addChoice(command, "--backend", common_.backend,
              {{"jit", Backend::Jit}, {"interp", Backend::Interpreter}, {"cuda", Backend::Cuda}}, "Default: jit");
    command.add_option("--cpu", common_.cpu, "The processor to compile for, such as x86-64-v3 (default: this one)")
        ->type_name("NAME");
    addCount(command, "--threads", threads_, "Default: all cores");
    command.add_flag("--trust", common_.sources.isTrusted,
                     "Give scripts all of Lua's libraries, any file, and no limits");
    command.add_flag_callback(
        "--no-cache", [this] { common_.useCache = false; }, "Neither read nor write the kernel cache");
    command.add_flag_callback(
        "--no-optimise", [this] { common_.optimise = false; }, "Compute everything; the results are the same");
    command.option_defaults()->group("Options");
    return command;
  }

  void addEval() {
    CLI::App& command = addCommand("eval", "Print the function's value at positions", eval_, evalCommand);
    addView(command, eval_.view);
    addPositions(command, eval_.positions);
  }

  void addChunk() {
    CLI::App& command = addCommand("chunk", "Print a chunk's columns as runs of blocks", chunk_, chunkCommand);
    addStage(command, chunk_.stage,
             "Solid blocks alone; with fluids and veins; or with the surface too (default: solid)");
    addNumbers(
        command, "--at", "CX,CZ", -kCoordinateLimit,
        [this](Numbers at) { std::tie(chunk_.x, chunk_.z) = std::pair(at[0], at[1]); }, "The chunk (default: 0,0)");
    command.add_flag("--json", chunk_.json, "Print sections, block properties, height maps and biomes as JSON");
  }

  void addBiome() {
    addPositions(addCommand("biome", "Print the biome at block positions", biome_, biomeCommand), biome_.positions);
  }

  void addLocate() {
    CLI::App& command = addCommand(
        "locate", "Find the nearest block of a biome", locate_, locateCommand, "SOURCE",
        [this](CLI::App& own) { own.add_option("BIOME", locate_.biome, "Its id")->required()->type_name(""); });
    addNumbers(
        command, "--from", "X,[Y,]Z", -kCoordinateLimit,
        [this](Numbers at) {
          std::tie(locate_.x, locate_.z) = std::pair(at.front(), at.back());
          if (at.size() == 3) locate_.y = at[1];
        },
        "Default: 0,0 at sea level");
    addCount(command, "--radius", locate_.radius, "In blocks (default: 6400)");
    addCount(command, "--step", locate_.step,
             "Blocks between samples; more is faster, and may miss small patches (default: 4)");
  }

  void addBench() {
    using enum BenchStage;
    CLI::App& command = addCommand("bench", "Time a square of chunks", bench_, benchCommand);
    addChoice(command, "--stage", bench_.stage,
              {{"density", Density},
               {"solid", Solid},
               {"heights", Heights},
               {"points", Points},
               {"noise", Noise},
               {"surface", Surface},
               {"biomes", Biomes},
               {"mesh", Mesh}},
              "Default: solid");
    addCount(command, "--side", bench_.side, "Chunks along each edge (default: 16)");
    addCount(command, "--stride", bench_.stride, "From one chunk to the next (default: 1, adjacent)");
    command.add_flag("--json", bench_.json, "Print the figures as JSON");
  }

  void addIr() {
    CLI::App& command = addCommand("ir", "Show the function as it is compiled", ir_, irCommand);
    addView(command, ir_.view);
    addChoice(command, "--stage", ir_.goal,
              {{"density", Goal::Values}, {"solid", Goal::Solid}, {"points", Goal::Points}},
              "What to compile for (default: density)");
    std::vector<std::pair<std::string, std::string>> passes;
    for (std::string_view pass : ir::kPassNames) passes.emplace_back(pass, pass);
    CLI::Option* after = addChoice(command, "--after", ir_.after, passes, "The pass to stop at (default: fold)");
    CLI::Option* llvm = command.add_flag("--llvm", ir_.llvm, "Show LLVM's IR")->excludes(after);
    command.add_flag("--asm", ir_.assembly, "Show the assembly")->excludes(after, llvm);
  }

  void addExplain() {
    CLI::App& command = addCommand("explain", "Show what a function costs, and which markers would help the game",
                                   explain_, explainCommand);
    CLI::Option* json = command.add_flag("--json", explain_.json, "Print the whole report as JSON");
    command.add_flag("--graphviz", explain_.graphviz, "Print the graph, for dot")->excludes(json);
  }

  void addRender() {
    using enum Layer;
    CLI::App& command =
        addCommand("render", "Draw a map or a slice of heights, terrain, biomes or a function", render_, renderCommand);
    addChoice<std::optional<Layer>>(
        command, "--layer", render_.layer,
        {{"terrain", Terrain}, {"height", Height}, {"biomes", Biomes}, {"function", Function}},
        "Default: height, or a heat map of a --function that has no heights");
    CLI::Option* y = addNumbers(
        command, "--y", "Y", -kCoordinateLimit, [this](Numbers at) { render_.y = at[0]; },
        "Show terrain up to this height, or biomes or a function at it");
    command.add_option("--slice", "Show the blocks in one plane")
        ->type_name("x=N|y=N|z=N")
        ->excludes(y)
        ->each([this](const std::string& text) {
          if (!text.starts_with("x=") && !text.starts_with("y=") && !text.starts_with("z="))
            throw CLI::ValidationError(fmt::format("expected x=N, y=N or z=N; found '{}'", text));
          render_.slice = {text[0], readNumbers(text.substr(2), "N", -kCoordinateLimit)[0]};
        });
    command
        .add_option_function<std::pair<double, double>>(
            "--range",
            [this](const std::pair<double, double>& ends) {
              if (!(ends.first < ends.second && std::isfinite(ends.second - ends.first)))
                throw CLI::ValidationError("--range needs a lower number and a higher");
              render_.range = {ends.first, ends.second};
            },
            "The values that a heat map's colours span (default: those in the picture)")
        ->delimiter(',')
        ->type_name("LOW,HIGH");
    command.add_flag("--16-bit", render_.has16Bits, "Write heights as grey levels, for a game engine");
    command
        .add_option_function<std::string>(
            "--diff", [this](const std::string& path) { render_.other = path; },
            "Show what changes when this takes the place of the last source")
        ->type_name("OTHER");
    addOutput(command, render_.output, "A .png, or for 16-bit heights a .raw or .r16 (default: terrain.png)")
        ->required(false);
    addArea(command, render_.area);
    addCount(command, "--scale", render_.area.scale, "Blocks per pixel (default: 1)");
  }

  void addMesh() {
    CLI::App& command = addCommand("mesh", "Write an area as triangles", mesh_, meshCommand);
    addOutput(command, mesh_.output, "A .glb, a .gltf or an .obj");
    addArea(command, mesh_.area);
    addRows(command, mesh_.rows, "Default: the whole world");
    addChoice(command, "--style", mesh_.isBlocky, {{"smooth", false}, {"blocky", true}}, "Default: smooth");
    addStage(command, mesh_.stage, "The blocks that give it colours and fluids (default: surface)");
    command.add_flag("--closed", mesh_.isClosed, "Give it walls and a floor");
    addCount(command, "--levels", mesh_.levels, "Levels of detail (default: 1)");
  }

  void addGenerate() {
    using enum GenerateOptions::Layer;
    CLI::App& command =
        addCommand("generate", "Write an area as tiles for NumPy, or as a schematic", generate_, generateCommand);
    addOutput(command, generate_.output, "A folder, in which an earlier run is resumed, or a .schem");
    addChoice<std::optional<GenerateOptions::Layer>>(
        command, "--layer", generate_.layer,
        {{"heights", Heights}, {"biomes", Biomes}, {"solid", Solid}, {"blocks", Blocks}, {"function", Function}},
        "Default: blocks with --stage, function with --function, and else heights");
    addArea(command, generate_.area);
    addCount(command, "--scale", generate_.area.scale, "Blocks from one column to the next (default: 1)");
    addRows(command, generate_.rows, "Default: the whole world, or for biomes the ground");
    addStage(command, generate_.stage, "For blocks (default: surface)");
    addCount(command, "--tile", generate_.tile, "Columns along a tile's edge (default: up to 512, by the layer)");
  }

  void addSearch() {
    CLI::App& command =
        addCommand("search", "Print the seeds that pass a script's test", search_, searchCommand, "--source");
    addScript(command, search_);
    command.add_option("--seeds", "The first and the last")
        ->type_name("A..B")
        ->required()
        ->each([this](const std::string& text) {
          const char* end = text.data() + text.size();
          const auto [dots, error] = std::from_chars(text.data(), end, search_.first);
          const bool hasFirst = error == std::errc() && std::string_view(dots, end).starts_with("..");
          if (!hasFirst || std::from_chars(dots + 2, end, search_.last) != std::from_chars_result{end} ||
              search_.first > search_.last)
            throw CLI::ValidationError(
                fmt::format("expected A..B, in whole numbers of 64 bits with the lower first; found '{}'", text));
        });
    addCount(command, "--limit", search_.limit, "Stop at so many");
    addOutput(command, search_.output, "A file for them, with which an earlier run is resumed")->required(false);
    command.get_option("--seed")->group("")->each(
        [](const std::string&) { throw UsageError("a search takes --seeds"); });
  }

  void addExport() {
    CLI::App& command =
        addCommand("export", "Write a data pack for a game version, or turn one into Lua", export_, exportCommand);
    addOutput(command, export_.output, "A folder, a .zip or a .lua");
    command.add_option("--id", export_.id, "The id for a source that is one function (default: tuff:main)")
        ->type_name("ID");
    command.add_option("--from", export_.from, "The game that the sources are for, if --game is another")
        ->type_name("PATH|VERSION");
  }

  void addCheck() {
    CLI::App& command = addCommand("check", "Report every error and surprise in the sources", check_, checkCommand);
    command.add_flag("--json", check_.json, "Print the report as JSON");
    command.add_option("--which", check_.which, "Only show which packs and overlays define an id")->type_name("ID");
  }

  void addCompile() {
    CLI::App& command = addCommand("compile", "Write a world as a library with a C header", compile_, compileCommand);
    addOutput(command, compile_.output, "A .so or a .a");
    command.add_option("--prefix", compile_.prefix, "NAME_open opens the world (default: tuff_compiled)")
        ->type_name("NAME");
    command.add_option("--target", compile_.target, "Default: this machine")
        ->type_name("x86_64-linux-gnu|aarch64-linux-gnu|cuda");
    addStage(command, compile_.stage, "The last stage to include (default: surface)");
    command.add_option("--with", compile_.others, "A further function to sample; may be repeated")
        ->type_name("NAME")
        ->allow_extra_args(false);
    command.get_option("--cpu")->group("Options")->description(
        "The levels to carry kernels for (default: x86-64,x86-64-v3,x86-64-v4)");
    command.get_option("--seed")->group("")->each(
        [](const std::string&) { throw UsageError("a library takes its seed when it runs"); });
  }

  CLI::App app_{"Tuff compiles terrain from Lua or Minecraft data packs to vector code.", "tuff"};
  std::function<void()> action_;
  int32_t threads_ = tbb::this_task_arena::max_concurrency();
  CommonOptions common_;
  EvalOptions eval_;
  ChunkOptions chunk_;
  BiomeOptions biome_;
  LocateOptions locate_;
  BenchOptions bench_;
  IrOptions ir_;
  ExplainOptions explain_;
  RenderOptions render_;
  MeshOptions mesh_;
  ServeOptions serve_;
  GenerateOptions generate_;
  SearchOptions search_;
  RunOptions run_;
  ReplOptions repl_;
  ExportOptions export_;
  CheckOptions check_;
  CompileOptions compile_;
};

}  // namespace
}  // namespace tuff::tools

int main(int argc, char** argv) {
  using namespace tuff::tools;
  // A limit on the size of files is then an error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return CommandLine().run(argc, argv);
  } catch (const UsageError& error) {
    std::fprintf(stderr, "tuff: %s\nRun with --help for the options.\n", error.what());
    return kBadUsage;
  } catch (const Reported&) {
    return kBadInput;
  } catch (const tuff::frontend::InputError& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return kBadInput;
  } catch (const std::logic_error& error) {
    std::fprintf(stderr, "tuff: internal error: %s\nThis is a bug in Tuff. Please report it with the input.\n",
                 error.what());
    return kInternalError;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tuff: error: %s\n", error.what());
    return kBadInput;
  }
}
