#include "tests/gpu/ptx.h"

#include <re2/re2.h>
#include <array>
#include <span>
#include <sstream>

namespace tuff::test {
namespace {

std::vector<std::string> matches(re2::StringPiece text, const RE2& pattern) {
  std::vector<std::string> all;
  for (std::string next; RE2::FindAndConsume(&text, pattern, &next);) all.push_back(next);
  return all;
}

void readStatement(std::string statement, PtxFunction& function, PtxModule& module, DeviceMemory& memory) {
  static const RE2 kLabel(R"(\s*(\$\w+):)");
  static const RE2 kWord(R"(([-%$\w.]+|@!?))");
  static const RE2 kBareAddress(R"((\[[^]+]+)\])");
  static const RE2 kPart(R"((\w+))");
  RE2::Replace(&statement, kBareAddress, R"(\1+0])");
  re2::StringPiece rest = statement;
  for (std::string label; RE2::FindAndConsume(&rest, kLabel, &label);) {
    const size_t place = function.registerOf(label);
    function.registers[place] = function.code.size();
  }
  const std::vector<std::string> words = matches(rest, kWord);
  if (words.empty() || words[0][0] == '.') return;
  const size_t first = words[0][0] == '@' ? 2 : 0;
  std::vector<size_t> operands;
  for (const std::string& word : std::span(words).subspan(first + 1)) {
    operands.push_back(function.registerOf(word));
    if (module.globals.contains(word)) function.registers[operands.back()] = module.globals[word];
  }
  PtxFunction::Instruction instruction;
  if (words[first] == "call.uni") {
    instruction = [operands, &callee = module.functions[words[first + 2]]](uint64_t* registers, size_t&) {
      for (size_t i = 2; i < operands.size(); ++i)
        callee.registers[callee.parameters.at(i - 2)] = registers[operands[i]];
      callee.run();
      registers[operands[0]] = callee.registers[callee.names.at("func_retval0")];
    };
  } else {
    instruction = decode(matches(words[first], kPart), operands, memory);
  }
  if (first == 0) return function.code.push_back(instruction);
  function.code.emplace_back(
      [instruction, test = function.registerOf(words[1]), wanted = words[0] == "@"](uint64_t* registers, size_t& next) {
        if ((registers[test] != 0) == wanted) instruction(registers, next);
      });
}

}  // namespace

uint64_t DeviceMemory::allocate(size_t bytes) {
  if (bytes == 0) throw std::invalid_argument("an empty allocation");
  blocks_.emplace_back(bytes, std::byte{0xA5});
  return blocks_.size() << kOffsetBits;
}

std::byte* DeviceMemory::at(uint64_t address, size_t bytes, size_t alignment) {
  std::vector<std::byte>& block = blocks_.at((address >> kOffsetBits) - 1);
  const uint64_t offset = address % (uint64_t{1} << kOffsetBits);
  if (offset + bytes > block.size() || (offset & (alignment - 1)) != 0) throw std::out_of_range("an illegal address");
  return &block[offset];
}

size_t PtxFunction::registerOf(const std::string& name) {
  const auto [entry, isNew] = names.try_emplace(name, registers.size());
  const bool isReal = name.starts_with("0f") || name.starts_with("0d");
  const bool isWhole = name[0] == '-' || std::isdigit(name[0]) != 0;
  if (isNew)
    registers.push_back(isReal    ? std::stoull(name.substr(2), nullptr, 16)
                        : isWhole ? std::stoull(name, nullptr, 0)
                                  : 0);
  return entry->second;
}

void PtxFunction::run() {
  for (size_t next = 0; next != SIZE_MAX;) code.at(next++)(registers.data(), next);
}

void PtxFunction::launch(uint32_t groups, uint32_t threads, uint64_t argument) {
  registers[parameters.at(0)] = argument;
  const std::array places{names.at("%ctaid.x"), names.at("%tid.x")};
  for (uint64_t thread = uint64_t{groups} * threads; thread-- > 0;) {
    registers[places[0]] = thread / threads;
    registers[places[1]] = thread % threads;
    run();
  }
}

PtxModule::PtxModule(const std::string& text, DeviceMemory& memory) {
  std::string plain = text;
  RE2::GlobalReplace(&plain, "//.*", "");
  const RE2 global(R"(\.global \.align \d+ \.b8 ([\w$]+)\[(\d+)\]([^;]*);)");
  std::string name;
  std::string list;
  size_t size = 0;
  for (re2::StringPiece rest = plain; RE2::FindAndConsume(&rest, global, &name, &size, &list);) {
    std::byte* bytes = memory.at(globals[name] = memory.allocate(size), size);
    std::fill_n(bytes, size, std::byte{});
    for (const std::string& value : matches(list, RE2(R"((\d+))"))) *bytes++ = static_cast<std::byte>(std::stoi(value));
  }
  const RE2 head(R"(([\w$]+)\(([^)]*)\)\s*\{)");
  for (re2::StringPiece rest = plain; RE2::FindAndConsume(&rest, head, &name, &list);) {
    PtxFunction& function = functions[name];
    for (const std::string& parameter : matches(list, RE2(R"(([\w$]+_param_\d+))")))
      function.parameters.push_back(function.registerOf(parameter));
    std::istringstream body(std::string(rest.substr(0, rest.find("\n}"))));
    for (std::string statement; std::getline(body, statement, ';');) readStatement(statement, function, *this, memory);
  }
}

}  // namespace tuff::test
