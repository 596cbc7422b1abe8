#pragma once

#ifdef ASNMF_HAS_PARQUET

#include <arrow/type_fwd.h>

#include <memory>

namespace asnmf {

// The cells of a column of plain values, or of lists of them, as a CSV file would hold them. Times are in
// UTC, and NaN is empty. Throws parquet::ParquetException.
std::shared_ptr<arrow::LargeStringArray> columnAsText(const std::shared_ptr<arrow::Array>& column);

}  // namespace asnmf

#endif
