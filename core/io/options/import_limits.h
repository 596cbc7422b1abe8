#pragma once

#include <cstddef>
#include <cstdint>

namespace asnmf {

// Far above real use: they turn a damaged or hostile file into a quick refusal.
inline constexpr std::size_t kMaxLineBytes = 16'000'000;  // Also of a JSON record and a workbook's row.
inline constexpr std::size_t kMaxJsonDocumentBytes = 500'000'000;  // One object, which is read as a whole.
inline constexpr std::size_t kMaxJsonCells = 50'000'000;
inline constexpr std::size_t kMaxJsonKeys = 10'000;
inline constexpr std::size_t kMaxFields = 1'000'000;
inline constexpr std::size_t kMaxEntries = 1'000'000'000;
inline constexpr std::int64_t kMaxUnpackedBytes = 20'000'000'000;
// Past kFreelyUnpackedBytes, content may be at most kMaxPackingRatio times the size of its archive.
inline constexpr std::int64_t kFreelyUnpackedBytes = 64'000'000;
inline constexpr std::int64_t kMaxPackingRatio = 300;
inline constexpr int kMaxArchiveDepth = 3;
inline constexpr int kMaxMembers = 100'000;

}  // namespace asnmf
