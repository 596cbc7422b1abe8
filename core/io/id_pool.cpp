#include "core/io/id_pool.h"

#include <xxhash.h>

#include <utility>

namespace asnmf {

Index IdPool::add(std::string_view id) {
  const auto hash = static_cast<std::uint32_t>(XXH3_64bits(id.data(), id.size()));
  const std::size_t mask = slots_.size() - 1;
  std::size_t position = hash & mask;
  for (; slots_[position].index >= 0; position = (position + 1) & mask) {
    const Slot slot = slots_[position];
    if (slot.hash == hash && (*this)[slot.index] == id) return slot.index;
  }
  slots_[position] = {hash, size()};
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
    std::size_t position = slot.hash & mask;
    while (slots_[position].index >= 0) position = (position + 1) & mask;
    slots_[position] = slot;
  }
}

}  // namespace asnmf
