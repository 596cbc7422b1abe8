#pragma once

#include <memory>
#include <span>
#include <vector>

namespace asnmf {

// Numbers moved from memory to a temporary file. The file is unlinked, so a crash leaves
// nothing. Safe to use from any thread.
class SpilledFloats {
 public:
  // Null where they cannot be written, as on a full disk.
  static std::shared_ptr<const SpilledFloats> spill(std::span<const float> values);

  SpilledFloats(std::int64_t offset, std::size_t count) : offset_(offset), count_(count) {}
  SpilledFloats(const SpilledFloats&) = delete;
  SpilledFloats& operator=(const SpilledFloats&) = delete;
  // Gives the space back.
  ~SpilledFloats();

  // Throws Error.
  std::vector<float> read() const;

 private:
  std::int64_t offset_;
  std::size_t count_;
};

}  // namespace asnmf
