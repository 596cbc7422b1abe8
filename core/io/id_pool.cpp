#include "core/io/id_pool.h"

#include <xxhash.h>

#include <utility>

#include "core/base/random.h"

namespace asnmf {
namespace {

constexpr std::size_t kLongestPackedId = 7;

// A short id is its own key, behind its length. A longer one gives a hash with the top bit set.
std::uint64_t keyOfId(std::string_view id) {
  if (id.size() > kLongestPackedId) return XXH3_64bits(id.data(), id.size()) | 1ULL << 63;
  std::uint64_t key = id.size();
  for (const unsigned char byte : id) key = key << 8 | byte;
  return key;
}

}  // namespace

Index IdPool::add(std::string_view id) {
  const std::uint64_t key = keyOfId(id);
  const std::size_t mask = slots_.size() - 1;
  std::size_t position = mix(key) & mask;
  for (; slots_[position].index >= 0; position = (position + 1) & mask) {
    const Slot slot = slots_[position];
    if (slot.key == key && (id.size() <= kLongestPackedId || (*this)[slot.index] == id)) return slot.index;
  }
  slots_[position] = {key, size()};
  text_ += id;
  starts_.push_back(text_.size());
  if (starts_.size() * 2 > slots_.size()) grow();
  return size() - 1;
}

void IdPool::grow() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 2));
  const std::size_t mask = slots_.size() - 1;
  for (const Slot slot : old) {
    if (slot.index < 0) continue;
    std::size_t position = mix(slot.key) & mask;
    while (slots_[position].index >= 0) position = (position + 1) & mask;
    slots_[position] = slot;
  }
}

}  // namespace asnmf
