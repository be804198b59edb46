#pragma once

#include <algorithm>
#include <list>
#include <memory>

namespace tuff::viewer {

/// The few values that were used last. Those that drop out last as long as someone holds them.
template <class Key, class T>
class Recent {
 public:
  explicit Recent(size_t capacity) : capacity_(capacity) {}

  template <class Make>
  std::shared_ptr<T> get(const Key& key, Make make) {
    const auto found = std::ranges::find(entries_, key, &Entry::first);
    found != entries_.end() ? entries_.splice(entries_.begin(), entries_, found) : entries_.push_front({key, make()});
    if (entries_.size() > capacity_) entries_.pop_back();
    return entries_.front().second;
  }

 private:
  using Entry = std::pair<Key, std::shared_ptr<T>>;

  size_t capacity_;
  std::list<Entry> entries_;
};

}  // namespace tuff::viewer
