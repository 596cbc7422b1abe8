#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/sparse_matrix.h"

namespace asnmf {

// The key of a short text is its bytes, with its length in the top byte. That of a longer one is a hash with
// the top bit set.
inline constexpr std::size_t kLongestPackedText = 7;
std::uint64_t hashOfLongText(std::string_view text);

inline std::uint64_t textKey(std::string_view text) {
  const std::size_t size = text.size();
  if (size > kLongestPackedText) return hashOfLongText(text);
  // Overlapping loads avoid a loop, whose exit branch would be mispredicted.
  const auto at = [&]<class Word>(Word word, std::size_t position) {
    std::memcpy(&word, text.data() + position, sizeof word);
    return std::uint64_t{word} << 8 * position;
  };
  if (size >= 4) return size << 56 | at(std::uint32_t{}, 0) | at(std::uint32_t{}, size - 4);
  if (size == 0) return 0;
  return size << 56 | at(std::uint8_t{}, 0) | at(std::uint8_t{}, size / 2) | at(std::uint8_t{}, size - 1);
}

// Texts that have yet to be interned. Any thread can fill a batch, and a pool prefetches along it.
class IdBatch {
 public:
  std::size_t size() const { return keys_.size(); }

  void add(std::string_view id) {
    keys_.push_back(textKey(id));
    if (id.size() <= kLongestPackedText) return;
    longIds_ += id;
    longSizes_.push_back(id.size());
  }

 private:
  friend class IdPool;

  std::vector<std::uint64_t> keys_;
  std::string longIds_;
  std::vector<std::size_t> longSizes_;
};

// Interns texts, numbering them in the order met. It is an open-addressing hash table because its look-up,
// twice a row, is a large part of the time that loading takes.
class IdPool {
 public:
  Index add(std::string_view id);
  // Appends the number of each text to `numbers`, and empties the batch.
  void addAll(IdBatch& batch, std::vector<Index>& numbers);

  Index size() const { return static_cast<Index>(starts_.size()) - 1; }
  std::string_view operator[](Index index) const {
    return {text_.data() + starts_[index], starts_[index + 1] - starts_[index]};
  }

 private:
  struct Slot {
    std::uint64_t key = 0;
    Index index = -1;
    std::uint32_t textStart = 0;  // Only for prefetching, so it may overflow.
  };

  std::size_t bucketOf(std::uint64_t key) const;
  Index add(std::uint64_t key, std::string_view id);
  Index insert(Slot& slot, std::uint64_t key, std::string_view id);
  void grow();

  std::vector<char> text_;
  std::vector<std::size_t> starts_{0};
  std::vector<Slot> slots_ = std::vector<Slot>(16);  // A power of two, at most half full.
};

}  // namespace asnmf
