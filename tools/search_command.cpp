#include <fmt/format.h>
#include "frontend/lua_values.h"
#include "tools/crew.h"
#include "tools/digest.h"
#include "tools/progress.h"
#include "tools/script_host.h"
#include "tools/search_journal.h"

namespace tuff::tools {
namespace {

/// What a share gives is a line for each find, and then this and a message if a fault cut it short.
constexpr char kFaultMark = '!';

/// One thread's run of the script, whose test stays at the bottom of its stack.
class SeedTester {
 public:
  SeedTester(CommonOptions common, const SearchOptions& options, const std::string& text, bool needsWholeDigest)
      : common_(std::move(common)),
        digest_(common_.sources),
        host_(common_, std::filesystem::path(options.script).replace_filename(".")),
        place_(frontend::locationOfFile(options.script)),
        limit_(options.limit) {
    lua_State* lua = host_.script().state().get();
    host_.script().state().pushModule("tuff.search");
    lua_settop(lua, 0);
    digest_.addText("search", text);
    host_.run(text, options.script, options.arguments);
    if (!lua_isfunction(lua, 1))
      throw frontend::InputError(place_, "the script must return a Lua function that tests a seed",
                                 "end it with: return function(seed) return true end");
    if (needsWholeDigest) digest_.seal();
  }

  Description describe() const { return describeSources(common_, digest_.value(), host_.game().name); }

  std::string test(int64_t first, int64_t last) {
    frontend::LuaState& state = host_.script().state();
    lua_settop(state.get(), 1);
    lua_pushvalue(state.get(), 1);
    for (int64_t number : {first, last, limit_}) lua_pushinteger(state.get(), number);
    std::string ending;
    try {
      state.callLibrary("tuff.search", "try", 4, 0);
    } catch (const frontend::InputError& error) {
      frontend::Diagnostic fault = error.diagnostic();
      if (!fault.location.file) fault.location = place_;
      fault.message += fmt::format(" (with seed {})", host_.searchedSeed());
      ending = kFaultMark + fault.format();
    }
    state.callLibrary("tuff.search", "take_finds", 0, 1);
    return std::string(frontend::checkText(state.get(), -1)) + ending;
  }

 private:
  CommonOptions common_;
  SourceDigest digest_;
  ScriptHost host_;
  frontend::Location place_;
  int64_t limit_;
};

/// Deals out seeds, counted from the first, and passes on finds and faults in their order, however they were shared.
class SeedLedger {
 public:
  SeedLedger(const SearchOptions& options, const Description& search)
      : total_(static_cast<uint64_t>(options.last) - static_cast<uint64_t>(options.first)),
        limit_(options.limit > 0 ? options.limit : UINT64_MAX) {
    // No search will get to the last of all 2^64 seeds.
    if (total_ < UINT64_MAX) ++total_;
    if (!options.output.empty()) journal_.emplace(options.output, search);
    start_ = dealt_ = passedOn_ = journal_ ? journal_->seedsTried() : 0;
    found_ = journal_ ? journal_->seedsFound() : 0;
    progress_.emplace("searching", static_cast<double>(total_ - start_), "seeds");
  }

  Share deal(uint64_t wanted) {
    const uint64_t count = !fault_ && found_ < limit_ && dealt_ < total_ ? std::min(wanted, total_ - dealt_) : 0;
    return {std::exchange(dealt_, dealt_ + count), count};
  }

  void collect(Share share, std::string lines) {
    progress_.value().advance(static_cast<double>(share.count));
    early_[share.first] = {share.count, std::move(lines)};
    while (const auto next = early_.extract(passedOn_)) {
      const auto& [count, text] = next.mapped();
      size_t end = 0;
      for (; end < text.size() && text[end] != kFaultMark && found_ < limit_; ++found_) end = text.find('\n', end) + 1;
      if (!journal_ && end > 0) progress_.value().print(text.substr(0, end));
      if (end < text.size() && found_ < limit_) {
        fault_ = text.substr(end + 1);
        return;
      }
      passedOn_ += count;
      if (journal_) journal_->add(text.substr(0, end), passedOn_);
    }
  }

  void finish() {
    progress_.reset();
    if (fault_) {
      fmt::print(stderr, "{}\n", *fault_);
      throw Reported();
    }
    if (journal_) journal_->finish();
    const double seconds = stopwatch_.seconds();
    fmt::print(stderr, "found {}; tried {} seeds in {:.2f} s, at {:.0f} a second\n", found_, passedOn_ - start_,
               seconds, static_cast<double>(passedOn_ - start_) / seconds);
  }

 private:
  uint64_t total_;
  uint64_t limit_;
  uint64_t start_ = 0;
  uint64_t dealt_ = 0;
  uint64_t passedOn_ = 0;
  uint64_t found_ = 0;
  std::optional<std::string> fault_;
  /// By their first seed, the shares that have finished before an earlier one.
  std::map<uint64_t, std::pair<uint64_t, std::string>> early_;
  std::optional<SearchJournal> journal_;
  std::optional<Progress> progress_;
  Stopwatch stopwatch_;
};

}  // namespace

void searchCommand(const CommonOptions& given, const SearchOptions& options) {
  Crew crew;
  const std::string text = frontend::readFile(options.script);
  CommonOptions common = given;
  common.sharedCache = jit::KernelCache::remembering(cacheOf(given));
  PerThread<SeedTester> testers(
      [&] { return std::make_unique<SeedTester>(common, options, text, !options.output.empty() || !crew.isAlone()); });
  Description search = testers.local().describe();
  search["seeds"] = fmt::format("{}..{}", options.first, options.last);
  search["limit"] = options.limit;
  search["list of arguments"] = options.arguments;

  std::optional<SeedLedger> ledger;
  if (crew.isLeader()) ledger.emplace(options, search);
  const auto seedAt = [&](uint64_t place) {
    return static_cast<int64_t>(static_cast<uint64_t>(options.first) + place);
  };
  crew.run({.identity = textOf(search, -1),
            .work =
                [&](Share share) {
                  return testers.local().test(seedAt(share.first), seedAt(share.first + share.count - 1));
                },
            .deal = [&](uint64_t wanted) { return ledger.value().deal(wanted); },
            .collect = [&](Share share, std::string lines) { ledger.value().collect(share, std::move(lines)); }});
  if (ledger) ledger->finish();
}

}  // namespace tuff::tools
