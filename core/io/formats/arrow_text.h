#pragma once

#ifdef ASNMF_HAS_PARQUET

#include <arrow/type_fwd.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace asnmf {

struct TextColumn {
  std::string text;                    // The cells, end to end.
  std::vector<std::size_t> starts{0};  // One more than there are cells.

  std::string_view operator[](std::int64_t row) const {
    return {text.data() + starts[row], starts[row + 1] - starts[row]};
  }
};

// The trimmed cells of a column of plain values, or of lists of them, as a CSV file would hold them. Times
// are in UTC, and null and NaN are empty. Throws parquet::ParquetException.
TextColumn columnAsText(const std::shared_ptr<arrow::Array>& column);

}  // namespace asnmf

#endif
