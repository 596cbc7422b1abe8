#include "core/io/fields/id_pool.h"

#include <xxhash.h>

#include <bit>
#include <span>
#include <utility>

#include "core/base/random.h"
#include "core/io/fields/large_vector.h"

namespace asnmf {

std::uint64_t hashOfLongText(std::string_view text) {
  return XXH3_64bits(text.data(), text.size()) | 1ULL << 63;
}

inline std::size_t IdPool::bucketOf(std::uint64_t key) const {
  return (key ^ key >> 29) * kGoldenGamma >> (64 - std::countr_zero(slots_.size()));
}

inline Index IdPool::add(std::uint64_t key, std::string_view id) {
  for (std::size_t position = bucketOf(key);; position = (position + 1) & (slots_.size() - 1)) {
    Slot& slot = slots_[position];
    if (slot.index < 0) return insert(slot, key, id);
    if (slot.key == key && (id.size() <= kLongestPackedText || (*this)[slot.index] == id)) return slot.index;
  }
}

Index IdPool::add(std::string_view id) {
  return add(textKey(id), id);
}

[[gnu::flatten]] void IdPool::addAll(IdBatch& batch, std::vector<Index>& numbers) {
  // Many ids outgrow the processor's cache, so the slot is prefetched first, and then a long id's text.
  constexpr std::size_t kPrefetchDistance = 16;
  const std::span<const std::uint64_t> keys = batch.keys_;
  const auto isLong = [](std::uint64_t key) { return key >> 56 > kLongestPackedText; };
  resizeLarge(numbers, numbers.size() + keys.size());
  const std::span<Index> added = std::span(numbers).last(keys.size());
  const char* longId = batch.longIds_.data();
  const std::size_t* longSize = batch.longSizes_.data();
  for (std::size_t at = 0; at < keys.size(); ++at) {
    if (at + 2 * kPrefetchDistance < keys.size()) {
      __builtin_prefetch(&slots_[bucketOf(keys[at + 2 * kPrefetchDistance])]);
      if (const std::uint64_t soon = keys[at + kPrefetchDistance]; isLong(soon)) {
        const std::size_t bucket = bucketOf(soon);
        const Slot& slot = slots_[(bucket + (slots_[bucket].key == soon ? 0 : 1)) & (slots_.size() - 1)];
        __builtin_prefetch(starts_.data() + slot.index + 1);
        __builtin_prefetch(text_.data() + slot.textStart);
      }
    }
    std::string_view id(reinterpret_cast<const char*>(&keys[at]), keys[at] >> 56);
    if (isLong(keys[at])) {
      id = {longId, *longSize++};
      longId += id.size();
    }
    added[at] = add(keys[at], id);
  }
  batch.keys_.clear();
  batch.longIds_.clear();
  batch.longSizes_.clear();
}

[[gnu::noinline]] Index IdPool::insert(Slot& slot, std::uint64_t key, std::string_view id) {
  slot = {key, size(), static_cast<std::uint32_t>(text_.size())};
  appendLarge(text_, id);
  reserveLarge(starts_, starts_.size() + 1);
  starts_.push_back(text_.size());
  if (starts_.size() * 2 > slots_.size()) grow();
  return size() - 1;
}

void IdPool::grow() {
  const std::vector<Slot> old = std::exchange(slots_, {});
  resizeLarge(slots_, old.size() * 2);
  for (const Slot slot : old) {
    if (slot.index < 0) continue;
    std::size_t position = bucketOf(slot.key);
    while (slots_[position].index >= 0) position = (position + 1) & (slots_.size() - 1);
    slots_[position] = slot;
  }
}

}  // namespace asnmf
