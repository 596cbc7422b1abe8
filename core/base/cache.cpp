#include "core/base/cache.h"

namespace asnmf {

std::size_t Cache::bytes() const {
  const std::scoped_lock lock(mutex_);
  return bytes_;
}

std::shared_ptr<const void> Cache::find(std::uint64_t key) {
  const std::scoped_lock lock(mutex_);
  const auto position = positions_.find(key);
  if (position == positions_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, position->second);
  return position->second->value;
}

void Cache::insert(std::uint64_t key, std::shared_ptr<const void> value, std::size_t size) {
  const std::scoped_lock lock(mutex_);
  if (size > limit_ || positions_.contains(key)) return;
  entries_.push_front({key, std::move(value), size});
  positions_[key] = entries_.begin();
  bytes_ += size;
  while (bytes_ > limit_) {
    bytes_ -= entries_.back().bytes;
    positions_.erase(entries_.back().key);
    entries_.pop_back();
  }
}

}  // namespace asnmf
