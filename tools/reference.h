// The man page and the shell completion, both made from what the command line says of itself.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace tuff::tools {

struct OptionHelp {
  /// With their dashes. A positional argument has one name, without any.
  std::vector<std::string> names;
  /// What follows it, such as `PATH` or `point|chunk`. Empty for a flag.
  std::string value;
  std::string description;
  bool isCommon = false;
};

struct CommandHelp {
  std::string name;
  std::string description;
  std::vector<OptionHelp> options;
};

std::string manualPage(const std::string& description, std::span<const CommandHelp> commands);
std::string bashCompletion(std::span<const CommandHelp> commands);

}  // namespace tuff::tools
