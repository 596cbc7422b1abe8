#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/data/sparse_matrix.h"

namespace asnmf {

// Numbers distinct texts in the order met. It is a flat hash table because its look-up, twice a row, is a
// large part of the time that loading takes.
class IdPool {
 public:
  Index add(std::string_view id);

  Index size() const { return static_cast<Index>(starts_.size()) - 1; }
  std::string_view operator[](Index index) const {
    return {text_.data() + starts_[index], starts_[index + 1] - starts_[index]};
  }

 private:
  struct Slot {
    std::uint64_t key = 0;
    Index index = -1;
  };

  void grow();

  std::string text_;
  std::vector<std::size_t> starts_{0};
  std::vector<Slot> slots_ = std::vector<Slot>(1024);  // A power of two, at most half full.
};

}  // namespace asnmf
