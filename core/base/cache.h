#pragma once

#include <QCache>

#include <memory>
#include <mutex>

namespace asnmf {

// An LRU cache with a memory limit. Safe to use from any thread.
class Cache {
 public:
  explicit Cache(std::size_t limitBytes) : entries_(static_cast<qsizetype>(limitBytes)) {}

  // The value for `key`, made by `make` if it is not there. A key must stand for one type, which has bytes():
  // start it with a purpose().
  template <class Make>
  auto obtain(std::uint64_t key, Make make) {
    using Value = const decltype(make());
    if (auto found = peek<Value>(key)) return found;
    auto value = std::make_shared<Value>(make());
    const std::scoped_lock lock(mutex_);
    entries_.insert(key, new std::shared_ptr<const void>(value), static_cast<qsizetype>(value->bytes()));
    return value;
  }

  // Null when it is not there.
  template <class Value>
  std::shared_ptr<const Value> peek(std::uint64_t key) {
    const std::scoped_lock lock(mutex_);
    const std::shared_ptr<const void>* found = entries_.object(key);
    return found != nullptr ? std::static_pointer_cast<const Value>(*found) : nullptr;
  }

  std::size_t bytes() const {
    const std::scoped_lock lock(mutex_);
    return entries_.totalCost();
  }

 private:
  mutable std::mutex mutex_;
  QCache<std::uint64_t, std::shared_ptr<const void>> entries_;
};

}  // namespace asnmf
