// `tuff run`, the prompt and the tutorial.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <poll.h>
#include <pty.h>
#include <sys/wait.h>

#include <cstring>

#include "tests/support/fixtures.h"

namespace tuff::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class Scripting : public testing::Test {
 protected:
  Outcome runInFolder(const std::vector<std::string>& arguments, const std::string& input = "") {
    std::vector<std::string> command{"env", "-C", folder.path(), TUFF_PROGRAM};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return run(command, input);
  }
  Outcome runScript(const std::string& text) {
    return runInFolder({"run", folder.write("s.lua", "local df = require 'tuff' " + text), "one", "2"});
  }

  TempFolder folder;
};

TEST_F(Scripting, SamplesIntoArrays) {
  const Outcome outcome = runScript(R"(
      local t = df.compile(df.x + 100 * df.z - df.y)
      local grid = t:grid { x = { 10, 70 }, y = { 0, 2, step = 5 }, z = { 0, 3 } }
      print(arg[1], select(2, ...), t.axes, t:value(1, 2, 3), t:points({ { 5, 0, 0 }, { 7, 0, 0 } })[2])
      print(table.concat(grid.shape, "x"), #grid, grid:get(3, 70, 2), grid[2], grid[421])
      local heights = t:heights { x = { -70, 80 } }
      local stats = heights:stats()
      print(heights[1] ~= heights[1], stats.count, stats.min, stats.max, stats.mean, table.concat(heights:histogram(2), ","))
      print(t:chunk(0, 0):stats().above_zero, t:chunk(0, 0):get(1, 2, 65), t:chunk(0, 0):get(1, 2, 66)))");
  EXPECT_EQ(
      outcome.out,
      "one\t2\txyz\t299.0\t7.0\n3x70x2\t420\t274.0\t5.0\tnil\ntrue\t73\t-64.0\t8.0\t-28.0\t36,37\n87904\t1.0\t0.0\n")
      << outcome.err;
}

TEST_F(Scripting, RefillsAnArrayOfAnyKind) {
  const Outcome outcome = runScript(R"(
      local t = df.compile(df.x - df.y)
      local array = t:grid { x = { 0, 3 }, y = 0 }
      print(t:grid({ x = { 7, 2 }, y = 1 }, array) == array, #array, array[2])
      t:heights({ x = { 10, 70 } }, array)
      print(table.concat(array.shape, "x"), array[70], pcall(t.chunk, t, 0, 0, 1, {})))");
  EXPECT_EQ(outcome.out, "true\t2\t7.0\n1x70\t78.0\tfalse\texpected an array to refill\n") << outcome.err;
}

TEST_F(Scripting, ReseedsAsTheCommandSeeds) {
  const std::string expected =
      runTuff({"eval", folder.write("n.lua", "return require('tuff').noise 'ice'"), "--seed", "hello", "--at=1,2,3"})
          .out;
  const Outcome outcome = runScript(
      "local t = df.compile(df.noise 'ice') t:value(1, 2, 3) print(('%.17g'):format(t:reseed('hello'):value(1, 2, "
      "3)))");
  EXPECT_EQ(std::stod(outcome.out), std::stod(expected));
}

TEST_F(Scripting, WritesFilesOnlyInTheWorkingFolder) {
  ASSERT_EQ(
      runScript(
          "local a = df.compile(df.y + df.x):grid { x = { 0, 3 }, y = { 7, 2 } } a:save_npy 'a.npy' a:save_png 'a.png'")
          .err,
      "");
  const std::string npy = frontend::readFile(folder.path() / "a.npy");
  ASSERT_EQ(npy.size(), 128 + 6 * sizeof(double));
  EXPECT_THAT(npy.substr(10), StartsWith("{'descr': '<f8', 'fortran_order': False, 'shape': (1, 3, 2,), }"));
  std::array<double, 6> values{};
  std::memcpy(values.data(), &npy[128], sizeof values);
  EXPECT_THAT(values, testing::ElementsAre(7, 8, 8, 9, 9, 10));
  EXPECT_THAT(frontend::readFile(folder.path() / "a.png"), StartsWith("\x89PNG"));

  const TempFolder outside;
  fs::create_directory_symlink(outside.path(), folder.path() / "link");
  fs::create_symlink(outside.path() / "new", folder.path() / "dangling");
  for (const std::string& path :
       std::vector<std::string>{"../x", outside.path() / "x", "link/x", "dangling", ".profile"}) {
    EXPECT_THAT(runScript(fmt::format("\ndf.write_file('{}', '')", path)).err,
                AllOf(HasSubstr("s.lua:2: error"), HasSubstr("outside the working folder")))
        << path;
  }
  EXPECT_TRUE(fs::is_empty(outside.path()));
  EXPECT_THAT(runScript("df.compile(1):grid { x = { 0, 1e6 }, z = { 0, 1e6 } }").err, HasSubstr("larger than 4 GB"));
}

TEST_F(Scripting, ThePromptTakesPipedInputAndSavesIt) {
  const Outcome outcome = runInFolder(
      {"repl"},
      "local k = 2\nfunction twice(f)\n  return f * k\nend\nnope(\n)\ntwice(df.y) + 1\n:plot\n:hist\n:slice y=3\n"
      ":ir\n:asm\n:time\n:help lt\n:reload\nk + 1\n:save s.lua\n:save s.lua\n");
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("axes y, proven range -4095 to 4097"), HasSubstr("from 0,-64,0 to 0,319,0"),
                                 HasSubstr("% above 0"), HasSubstr("y = 3, x -256"), HasSubstr("clamped_mix"),
                                 HasSubstr("tuff_blocks:"), HasSubstr("us for the solid blocks"),
                                 HasSubstr("df.lt(a, b)\nHolds where a < b"), HasSubstr("reloaded\n3\nwrote s.lua")));
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("global 'nope'"), HasSubstr("exists already")));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(runInFolder({"eval", "s.lua", "--at=0,5,0"}).out, "11\n");
}

/// The prompt on a real terminal.
class Terminal {
 public:
  explicit Terminal(const fs::path& home) {
    const winsize size{40, 120, 0, 0};
    const std::string setHome = "HOME=" + home.string();
    child_ = forkpty(&terminal_, nullptr, nullptr, &size);
    if (child_ != 0) return;
    execlp("env", "env", "-i", "TERM=xterm", setHome.c_str(), TUFF_PROGRAM, "repl", nullptr);
    _exit(127);
  }
  ~Terminal() {
    close(terminal_);
    waitpid(child_, nullptr, 0);
  }
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  /// Types the keys, and waits for the text and then for a prompt, unless told not to.
  testing::AssertionResult shows(std::string_view keys, std::string_view text, bool thenPrompts = true) {
    if (write(terminal_, keys.data(), keys.size()) != std::ssize(keys)) {
      return testing::AssertionFailure() << "cannot type";
    }
    std::string seen;
    while (seen.find(text) == std::string::npos ||
           (thenPrompts && seen.find("tuff> ", seen.find(text)) == std::string::npos)) {
      std::array<char, 4096> bytes{};
      pollfd ready{terminal_, POLLIN, 0};
      const ssize_t count = poll(&ready, 1, 60'000) == 1 ? read(terminal_, bytes.data(), bytes.size()) : 0;
      if (count <= 0) return testing::AssertionFailure() << "saw only: " << seen;
      seen.append(bytes.data(), count);
    }
    // Keys that arrive before the prompt waits for them would be taken differently.
    poll(nullptr, 0, 200);
    return testing::AssertionSuccess();
  }

 private:
  int terminal_ = -1;
  pid_t child_;
};

TEST_F(Scripting, ThePromptWorksOnATerminal) {
  {
    Terminal terminal(folder.path());
    ASSERT_TRUE(terminal.shows("", ":help"));
    EXPECT_TRUE(terminal.shows("df.noi\t \"minecraft:jagg\t\"\n", "\x1b[38;2;"));
    EXPECT_TRUE(terminal.shows("if true then\n", "  ... ", false));
    EXPECT_TRUE(terminal.shows("print(6 * 7) end\n", "42"));
    EXPECT_TRUE(terminal.shows("print(9 * 9) while true do end\n", "81", false));
    EXPECT_TRUE(terminal.shows("\x03", "interrupted"));
    EXPECT_TRUE(
        terminal.shows("print(8 * 8) df.compile(_):heights { x = { 0, 20000 }, z = { 0, 20000 } }\n", "64\r\n", false));
    EXPECT_TRUE(terminal.shows("\x03", "interrupted"));
    EXPECT_TRUE(terminal.shows("half a line", "line", false));
    EXPECT_TRUE(terminal.shows("\x03", ""));
    EXPECT_TRUE(terminal.shows("11 * 11\n", "121"));
  }
  Terminal later(folder.path());
  ASSERT_TRUE(later.shows("", ":help"));
  EXPECT_TRUE(later.shows("\x10\n", "121"));
}

TEST_F(Scripting, EachLessonRunsAsItsHeaderSays) {
  fs::create_directory_symlink(kSourceFolder / "examples", folder.path() / "examples");
  int lessons = 0;
  for (const fs::path& file : fs::recursive_directory_iterator(kSourceFolder / "examples")) {
    const std::string text = file.extension() == ".lua" ? frontend::readFile(file) : "";
    const size_t start = text.find("--   tuff ");
    // The search needs the game's data, and has a test of its own.
    if (start == std::string::npos || file.stem() == "mountain_by_the_sea") continue;
    std::istringstream words(text.substr(start + 10, text.find('\n', start) - start - 10));
    const Outcome outcome = runInFolder({std::istream_iterator<std::string>(words), {}});
    EXPECT_EQ(outcome.status, 0) << file << outcome.err;
    EXPECT_THAT(outcome.out + outcome.err, AllOf(HasSubstr("wrote "), testing::Not(HasSubstr("warning")))) << file;
    ++lessons;
  }
  EXPECT_EQ(lessons, 9);
}

}  // namespace
}  // namespace tuff::test
