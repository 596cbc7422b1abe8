#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace asnmf {

// Finds any of four bytes in a text, a window at a time.
class ByteSearch {
 public:
  static constexpr std::size_t kWindow = 32;

  explicit ByteSearch(const std::array<char, 4>& wanted) {
    for (std::size_t byte = 0; byte < wanted.size(); ++byte) wanted_[byte] = Bytes{} + wanted[byte];
  }

  // A bit for each of the first kWindow bytes that is wanted. Past its end the text counts as zeros.
  std::uint32_t matches(std::string_view text) const {
    if (text.size() >= kWindow) return matchesInWindow(text.data());
    std::array<char, kWindow> padded{};
    text.copy(padded.data(), kWindow);
    return matchesInWindow(padded.data());
  }

 private:
  // GCC vector extensions. Every processor has 16-byte vectors, and wider ones gain nothing here.
  using Bytes = char __attribute__((vector_size(16)));
  using Words = std::uint64_t __attribute__((vector_size(16)));
  static_assert(std::endian::native == std::endian::little);

  std::uint32_t matchesInWindow(const char* start) const {
    return matchesInVector(start) | matchesInVector(start + sizeof(Bytes)) << sizeof(Bytes);
  }

  std::uint32_t matchesInVector(const char* start) const {
    Bytes bytes;
    std::memcpy(&bytes, start, sizeof bytes);
    const auto found =
        (bytes == wanted_[0]) | (bytes == wanted_[1]) | (bytes == wanted_[2]) | (bytes == wanted_[3]);
    // A portable movemask: byte i keeps only bit i, and the multiplication sums a word's bytes into its top
    // byte.
    const Words bits = reinterpret_cast<Words>(found) & 0x8040201008040201ULL;
    constexpr std::uint64_t kSum = 0x0101010101010101ULL;
    return static_cast<std::uint32_t>(bits[0] * kSum >> 56 | (bits[1] * kSum >> 56) << 8);
  }

  Bytes wanted_[4];
};

// The inner loop has a fixed length and a one-byte counter, so that the compiler vectorises it.
inline std::int64_t countByte(std::string_view text, char wanted) {
  constexpr std::size_t kRun = 240;
  std::int64_t count = 0;
  for (; text.size() >= kRun; text.remove_prefix(kRun)) {
    std::uint8_t inRun = 0;
    for (std::size_t byte = 0; byte < kRun; ++byte) inRun += text[byte] == wanted ? 1 : 0;
    count += inRun;
  }
  for (const char byte : text) count += byte == wanted ? 1 : 0;
  return count;
}

}  // namespace asnmf
