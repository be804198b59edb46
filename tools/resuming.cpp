#include "tools/resuming.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

namespace tuff::tools {

Description describeSources(const CommonOptions& options, const std::string& digest, const std::string& game) {
  Description description{{"format", kStoredFormat}, {"source_digest", digest}, {"game", game}};
  for (const auto& [key, name] : {std::pair("settings", options.world.settings),
                                  {"dimension", options.world.dimension},
                                  {"preset", options.world.preset},
                                  {"function", options.function}})
    description[key] = name ? Description(*name) : Description();
  return description;
}

void requireSameWork(const std::filesystem::path& file, const std::string& stored, const Description& wanted,
                     const std::string& remedy) {
  const auto refuse = [&](const std::string& cause) {
    throw frontend::InputError(frontend::locationOfFile(file), cause, remedy);
  };
  // Its keys may have been put in another order.
  const auto found = nlohmann::json::parse(stored, nullptr, /*allow_exceptions=*/false);
  if (!found.is_object() || !found.contains("format") || !found.contains("source_digest"))
    refuse("this file is damaged, or is not Tuff's");
  bool hasOtherSources = false;
  for (const auto& [key, value] : wanted.items()) {
    const nlohmann::json earlier = found.value(key, nlohmann::json());
    if (earlier == nlohmann::json::parse(textOf(value, -1))) continue;
    // Another option would explain a difference in these two.
    if (key == "source_digest" || key == "palette") {
      hasOtherSources = true;
      continue;
    }
    refuse(earlier.is_structured()
               ? fmt::format("the work so far has another {}", key)
               : fmt::format("the work so far has {} {}, and this run has {}", key, earlier.dump(), textOf(value, -1)));
  }
  if (hasOtherSources) refuse("the work so far is from other sources, or they have been edited since");
}

std::string textOf(const Description& description, int indent) {
  return description.dump(indent, ' ', false, Description::error_handler_t::replace);
}

Claim::Claim(const std::filesystem::path& path) : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  // Some file systems have no locks, and there it is up to the user.
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  close(descriptor_);
  throw frontend::InputError(frontend::locationOfFile(path), "another run is writing here",
                             "wait for it, or start several processes with mpirun");
}

Claim::~Claim() { close(descriptor_); }

}  // namespace tuff::tools
