#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace asnmf {

// An LRU cache with a memory limit. Safe to use from any thread.
class Cache {
 public:
  explicit Cache(std::size_t limitBytes) : limit_(limitBytes) {}

  // The value for `key`, made by `make` if it is not there. A key must stand for one type, which has bytes():
  // start it with a purpose().
  template <class Make>
  auto obtain(std::uint64_t key, Make make) {
    using Value = const decltype(make());
    if (auto found = find(key)) return std::static_pointer_cast<Value>(found);
    auto value = std::make_shared<Value>(make());
    insert(key, value, value->bytes());
    return value;
  }

  // Null when it is not there.
  template <class Value>
  std::shared_ptr<const Value> peek(std::uint64_t key) {
    return std::static_pointer_cast<const Value>(find(key));
  }

  std::size_t bytes() const;

 private:
  struct Entry {
    std::uint64_t key;
    std::shared_ptr<const void> value;
    std::size_t bytes;
  };

  std::shared_ptr<const void> find(std::uint64_t key);
  void insert(std::uint64_t key, std::shared_ptr<const void> value, std::size_t size);

  const std::size_t limit_;
  mutable std::mutex mutex_;
  std::list<Entry> entries_;  // The most recently used first.
  std::unordered_map<std::uint64_t, std::list<Entry>::iterator> positions_;
  std::size_t bytes_ = 0;
};

}  // namespace asnmf
