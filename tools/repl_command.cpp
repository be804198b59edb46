// The terminal's side of the prompt. What is typed at it is handled by stdlib/tuff/repl.lua.
#include <editline/readline.h>
#include <fmt/format.h>
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <cstring>
#include <iostream>

#include "frontend/lua_values.h"
#include "tools/commands.h"
#include "tools/script_host.h"

namespace tuff::tools {
namespace {

constexpr int kHistoryLength = 1000;

class Repl {
 public:
  explicit Repl(const CommonOptions& options) : options_(options), host_(start()) {
    current = this;
    if (!isInteractive_) return;
    // Without SA_RESTART, so that a signal also ends the wait for a line.
    struct sigaction action{};
    action.sa_handler = [](int) { current->host_->script().state().interruption() = true; };
    sigaction(SIGINT, &action, nullptr);
    std::setlocale(LC_CTYPE, "");
    rl_attempted_completion_function = complete;
    rl_basic_word_break_characters = " \t\"'(){}[],+*=<>&|~^";
    rl_completion_append_character = '\0';
    stifle_history(kHistoryLength);
    read_history(historyFile().c_str());
    fmt::print("Tuff {}. Type an expression such as df.noise \"ridge\", or :help.\n", TUFF_VERSION);
  }

  ~Repl() {
    if (isInteractive_) std::signal(SIGINT, SIG_DFL);
    current = nullptr;
  }
  Repl(const Repl&) = delete;
  Repl& operator=(const Repl&) = delete;

  /// Returns whether every entry succeeded.
  bool run() {
    bool allSucceeded = true;
    while (const std::optional<std::string> entry = readEntry()) {
      try {
        const std::string request = ask(*host_, "evaluate", *entry).at(0);
        if (request == "quit") break;
        if (request == "reload") reload();
      } catch (const frontend::InputError& error) {
        std::fflush(stdout);
        fmt::print(stderr, "{}\n", error.what());
        allSucceeded = false;
      }
      std::fflush(stdout);
    }
    return allSucceeded || isInteractive_;
  }

 private:
  static inline Repl* current = nullptr;

  /// Calls a function of the Lua side, which takes a string and gives a list of them.
  static std::vector<std::string> ask(ScriptHost& host, const char* function, std::string_view text) {
    lua_State* lua = host.script().state().get();
    lua_settop(lua, 0);
    frontend::pushText(lua, text);
    host.script().state().callLibrary("tuff.repl", function, 1, 1);
    std::vector<std::string> answers;
    for (const frontend::Json& item : frontend::toDocument(lua, -1).root.items) answers.push_back(item.text);
    return answers;
  }

  std::unique_ptr<ScriptHost> start() const {
    auto host = std::make_unique<ScriptHost>(options_, ".");
    host->script().mayRedefineNoises = true;
    ask(*host, "start", isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr ? "colour" : "plain");
    return host;
  }

  /// The old state stays unless the sources load and the session replays.
  void reload() {
    std::unique_ptr<ScriptHost> fresh = start();
    for (const std::string& entry : ask(*host_, "entries", "")) ask(*fresh, "replay", entry);
    host_.swap(fresh);
    fmt::print("reloaded\n");
  }

  static std::filesystem::path historyFile() {
    const char* state = std::getenv("XDG_STATE_HOME");
    const char* home = std::getenv("HOME");
    return (state != nullptr ? state : std::filesystem::path(home != nullptr ? home : ".") / ".local/state") /
           "tuff/history";
  }

  std::optional<std::string> readLine(const char* prompt) const {
    std::string line;
    if (!isInteractive_) return std::getline(std::cin, line) ? std::optional(line) : std::nullopt;
    const std::unique_ptr<char, decltype(&std::free)> typed(readline(prompt), std::free);
    if (!typed) return std::nullopt;
    if (*typed != '\0') {
      std::error_code unwritable;
      add_history(typed.get());
      create_directories(historyFile().parent_path(), unwritable);
      write_history(historyFile().c_str());
    }
    return typed.get();
  }

  std::optional<std::string> readEntry() {
    std::string entry;
    do {
      std::atomic<bool>& interrupted = host_->script().state().interruption();
      interrupted = false;
      const std::optional<std::string> line = readLine(entry.empty() ? "tuff> " : "  ... ");
      if (interrupted) {
        fmt::print("\n");
        return "";
      }
      if (!line) return entry.empty() ? std::nullopt : std::optional(entry);
      entry += (entry.empty() ? "" : "\n") + *line;
    } while (ask(*host_, "status", entry).at(0) == "unfinished");
    return entry;
  }

  static char** complete(const char* word, int /*start*/, int /*end*/) {
    static std::vector<std::string> candidates;
    rl_attempted_completion_over = 1;
    rl_completion_append_character = '\0';
    try {
      candidates = ask(*current->host_, "complete", word);
    } catch (const frontend::InputError&) {
      return nullptr;
    }
    return rl_completion_matches(word, [](const char*, int number) {
      return number < std::ssize(candidates) ? strdup(candidates[number].c_str()) : nullptr;
    });
  }

  const CommonOptions& options_;
  bool isInteractive_ = isatty(STDIN_FILENO) != 0;
  std::unique_ptr<ScriptHost> host_;
};

}  // namespace

void replCommand(const CommonOptions& common, const ReplOptions& /*options*/) {
  if (!Repl(common).run()) throw frontend::InputError({}, "some of the input failed");
}

}  // namespace tuff::tools
