// What the commands that can resume share. All of it throws `InputError`.
#pragma once

#include <nlohmann/json.hpp>
#include "tools/session.h"

namespace tuff::tools {

using Description = nlohmann::ordered_json;

/// That of manifests and journals.
constexpr int kStoredFormat = 1;

/// What decides the world, besides the seed.
Description describeSources(const CommonOptions& options, const std::string& digest, const std::string& game);

/// Throws unless `stored`, the text of a file, has all of `wanted`.
void requireSameWork(const std::filesystem::path& file, const std::string& stored, const Description& wanted,
                     const std::string& remedy);

std::string textOf(const Description& description, int indent);

/// Keeps other runs away from a file or a folder, until the process ends however it does.
class Claim {
 public:
  explicit Claim(const std::filesystem::path& path);
  ~Claim();
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;

 private:
  int descriptor_;
};

}  // namespace tuff::tools
