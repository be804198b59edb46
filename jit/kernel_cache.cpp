#include "jit/kernel_cache.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/CachePruning.h>

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <fstream>
#include <future>
#include <map>
#include <random>

namespace tuff::jit {
namespace {

/// An entry is this seal and then the object code. It covers the fingerprint too, so a misplaced entry is refused.
std::string sealOf(const std::string& fingerprint, llvm::StringRef object) {
  llvm::BLAKE3 hash;
  hash.update(fingerprint);
  hash.update(object);
  return llvm::toStringRef(hash.final()).str();
}

}  // namespace

std::optional<KernelCache> KernelCache::ofUser() {
  llvm::SmallString<128> folder;
  if (!llvm::sys::path::cache_directory(folder) || !llvm::sys::path::is_absolute(folder)) return std::nullopt;
  return KernelCache(std::filesystem::path(folder.str().str()) / "tuff");
}

struct KernelCache::Remembered {
  std::mutex mutex;
  std::map<std::string, std::shared_future<std::string>> objects;
};

KernelCache KernelCache::remembering(const std::optional<KernelCache>& disk) {
  KernelCache cache = disk.value_or(KernelCache({}));
  cache.remembered_ = std::make_shared<Remembered>();
  return cache;
}

std::string KernelCache::obtain(const std::string& fingerprint, const std::function<std::string()>& make) const {
  const auto findOrMake = [&] {
    if (folder_.empty()) return make();
    if (const std::optional<std::string> found = find(fingerprint)) return *found;
    std::string made = make();
    store(fingerprint, made);
    return made;
  };
  if (!remembered_) return findOrMake();
  std::packaged_task<std::string()> task(findOrMake);
  std::unique_lock lock(remembered_->mutex);
  const auto [entry, isNew] = remembered_->objects.try_emplace(fingerprint, task.get_future());
  const std::shared_future<std::string> object = entry->second;
  lock.unlock();
  if (isNew) task();
  return object.get();
}

// LLVM prunes only files with this prefix.
std::string KernelCache::pathOf(const std::string& fingerprint) const { return folder_ / ("llvmcache-" + fingerprint); }

std::optional<std::string> KernelCache::find(const std::string& fingerprint) const {
  // A volatile file is read rather than mapped, so it cannot be truncated under us.
  const auto file = llvm::MemoryBuffer::getFile(pathOf(fingerprint), /*IsText=*/false, /*RequiresNullTerminator=*/true,
                                                /*IsVolatile=*/true);
  if (!file) return std::nullopt;
  const llvm::StringRef entry = (*file)->getBuffer();
  const llvm::StringRef object = entry.substr(LLVM_BLAKE3_OUT_LEN);
  if (!entry.starts_with(sealOf(fingerprint, object))) return std::nullopt;
  return object.str();
}

void KernelCache::store(const std::string& fingerprint, const std::string& object) const {
  if (llvm::sys::fs::create_directories(folder_.string(), /*IgnoreExisting=*/true, llvm::sys::fs::owner_all)) return;
  // LLVM's own temporary files would take over a host's signals. One that is left behind is pruned like an entry.
  const std::string temporary = pathOf("partial-" + std::to_string(std::random_device()()));
  std::ofstream file(temporary, std::ios::binary);
  file << sealOf(fingerprint, object) << object;
  file.close();
  std::error_code ignored;
  if (file) std::filesystem::rename(temporary, pathOf(fingerprint), ignored);
  std::filesystem::remove(temporary, ignored);
  llvm::CachePruningPolicy policy;
  policy.Interval = std::chrono::seconds(0);
  policy.Expiration = std::chrono::seconds(0);
  policy.MaxSizePercentageOfAvailableSpace = 0;
  policy.MaxSizeBytes = capacity_;
  llvm::pruneCache(folder_.string(), policy);
}

}  // namespace tuff::jit
