#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace tuff::jit {

/// Object code on disk, by fingerprint. Processes may share a folder. A cache that cannot be read or written, or whose
/// entries are damaged, only misses.
class KernelCache {
 public:
  static constexpr uint64_t kDefaultCapacity = uint64_t{128} << 20;

  explicit KernelCache(std::filesystem::path folder, uint64_t capacity = kDefaultCapacity)
      : folder_(std::move(folder)), capacity_(capacity) {}
  /// `tuff` in the user's cache folder, if there is one.
  static std::optional<KernelCache> ofUser();

  /// The same as `disk`, or as no cache at all, but that among its copies each piece of code is made only once.
  static KernelCache remembering(const std::optional<KernelCache>& disk);

  /// What is found, or else what `make` gives, which is stored.
  std::string obtain(const std::string& fingerprint, const std::function<std::string()>& make) const;
  std::optional<std::string> find(const std::string& fingerprint) const;
  /// Evicts the entries that were used longest ago if the folder grows past its capacity in bytes.
  void store(const std::string& fingerprint, const std::string& object) const;

 private:
  struct Remembered;

  std::string pathOf(const std::string& fingerprint) const;

  std::filesystem::path folder_;
  uint64_t capacity_;
  std::shared_ptr<Remembered> remembered_;
};

}  // namespace tuff::jit
