#include "tools/reference.h"

#include <fmt/format.h>

#include <algorithm>

namespace tuff::tools {
namespace {

/// One line of running text.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (char letter : text)
    escaped += letter == '-' ? "\\-" : letter == '\\' ? "\\e" : letter == '\n' ? " " : std::string(1, letter);
  return escaped;
}

std::string describeOptions(const CommandHelp& command, bool common) {
  std::string text;
  for (const OptionHelp& option : command.options) {
    if (option.isCommon != common || option.names[0] == "SOURCE") continue;
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(fmt::format("{}", fmt::join(option.names, ", "))),
                        roff(option.value), roff(option.description));
  }
  return text;
}

/// Choices are in lower case, and what stands for any value is not.
bool listsChoices(const std::string& value) {
  return value.find('|') != std::string::npos && std::islower(value[0]) != 0;
}

}  // namespace

std::string manualPage(const std::string& description, std::span<const CommandHelp> commands) {
  std::string page = fmt::format(R"(.TH TUFF 1 "" "tuff {}"
.SH NAME
tuff \- compile terrain from Lua or Minecraft data packs
.SH SYNOPSIS
.B tuff
.I COMMAND
.RI [ SOURCE ...]
.RI [ options ]
.SH DESCRIPTION
{}
.SH COMMON OPTIONS
{}.SH COMMANDS
)",
                                 TUFF_VERSION, roff(description), describeOptions(commands[0], /*common=*/true));
  for (const CommandHelp& command : commands)
    page += fmt::format(".SS {}\n{}.\n{}", command.name, roff(command.description),
                        describeOptions(command, /*common=*/false));
  return page + R"(.SH EXIT STATUS
0 when done, 1 for bad input, 2 for bad usage, and 70 for a bug in Tuff.
.SH FILES
.TP
.I $XDG_CACHE_HOME/tuff
Compiled kernels. It may be deleted at any time.
.SH SEE ALSO
The manual in
.IR share/doc/tuff ,
below the prefix that Tuff is installed in.
)";
}

std::string bashCompletion(std::span<const CommandHelp> commands) {
  std::string cases;
  std::string names;
  for (const CommandHelp& command : commands) {
    names += command.name + " ";
    std::string flags = "--help";
    for (const OptionHelp& option : command.options) {
      if (!option.names[0].starts_with('-')) continue;
      flags += " " + option.names.back();
      std::string choices = option.value;
      std::ranges::replace(choices, '|', ' ');
      if (listsChoices(option.value))
        cases += fmt::format("    {}:{}:*) words='{}' ;;\n", command.name, option.names.back(), choices);
    }
    cases += fmt::format("    {}:*:-*) words='{}' ;;\n", command.name, flags);
  }
  return fmt::format(R"(# Completion for tuff. Whatever has no list here falls back to the names of files.
_tuff() {{
  local words= option=$3
  [[ $option != = ]] || option=${{COMP_WORDS[COMP_CWORD - 2]}}
  case ${{COMP_WORDS[1]}}:$option:$2 in
{}  esac
  ((COMP_CWORD > 1)) || words='{}--help --version'
  COMPREPLY=($(compgen -W "$words" -- "$2"))
}}
complete -o default -F _tuff tuff
)",
                     cases, names);
}

}  // namespace tuff::tools
