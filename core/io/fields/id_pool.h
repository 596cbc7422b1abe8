#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/sparse_matrix.h"

namespace asnmf {

// A short text is its own key, below its length. A longer one gives a hash with the top bit set.
inline constexpr std::size_t kLongestPackedText = 7;
std::uint64_t hashOfLongText(std::string_view text);

inline std::uint64_t textKey(std::string_view text) {
  const std::size_t size = text.size();
  if (size > kLongestPackedText) return hashOfLongText(text);
  // Reads that overlap spare a loop, whose end the processor could not predict.
  const auto at = [&]<class Word>(Word word, std::size_t position) {
    std::memcpy(&word, text.data() + position, sizeof word);
    return std::uint64_t{word} << 8 * position;
  };
  if (size >= 4) return size << 56 | at(std::uint32_t{}, 0) | at(std::uint32_t{}, size - 4);
  if (size == 0) return 0;
  return size << 56 | at(std::uint8_t{}, 0) | at(std::uint8_t{}, size / 2) | at(std::uint8_t{}, size - 1);
}

// Texts that wait for their numbers. Any thread can fill one, and a pool can look ahead in it.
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

// Numbers distinct texts in the order met. It is a flat hash table because its look-up, twice a row, is a
// large part of the time that loading takes.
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
    std::uint32_t textStart = 0;  // Only to fetch the text early, so it may overflow.
  };

  std::size_t homeOf(std::uint64_t key) const;
  Index add(std::uint64_t key, std::string_view id);
  Index insert(Slot& slot, std::uint64_t key, std::string_view id);
  void grow();

  std::vector<char> text_;
  std::vector<std::size_t> starts_{0};
  std::vector<Slot> slots_ = std::vector<Slot>(16);  // A power of two, at most half full.
};

}  // namespace asnmf
