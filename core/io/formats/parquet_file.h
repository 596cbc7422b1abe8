#pragma once

#ifdef ASNMF_HAS_PARQUET

#include <arrow/type_fwd.h>

#include <optional>

#include "core/io/formats/arrow_text.h"
#include "core/io/formats/rows.h"

namespace parquet::arrow {
class FileReader;
struct SchemaField;
}  // namespace parquet::arrow

namespace asnmf {

// A column as a CSV file of the table would have it, and where its cells come from.
struct ParquetColumn {
  struct Range {
    std::int64_t start;
    std::int64_t step;
  };

  std::string name;
  int decoded = -1;                 // Its place among the decoded columns, if it is one.
  std::optional<Range> range = {};  // pandas stores a RangeIndex as these numbers alone.
  std::string constant = {};        // Otherwise: a placeholder for what is not decoded.
};

// Consecutive rows of a Parquet file. They become text at the first call of next(), on the caller's thread.
class ParquetBatch final : public RowStream {
 public:
  bool next(Row& row) override;

 private:
  friend class ParquetFile;

  void convert();

  QString label_;
  std::shared_ptr<const std::vector<ParquetColumn>> columns_;
  std::shared_ptr<arrow::RecordBatch> batch_;  // Null once converted.
  std::vector<TextColumn> texts_;
  std::string rangeText_;
  std::int64_t firstInFile_ = 0;
  std::int64_t size_ = 0;
  std::int64_t taken_ = 0;
};

// One Parquet file, decoded a batch at a time. Throws Error or Stopped.
class ParquetFile {
 public:
  ParquetFile(const Input& input, const Progress& progress);
  ~ParquetFile();
  Q_DISABLE_COPY_MOVE(ParquetFile)

  std::vector<std::string> columnNames() const;
  std::int64_t rows() const { return rows_; }
  std::int64_t rowsRead() const { return rowsRead_; }

  // Null at the end.
  std::unique_ptr<ParquetBatch> nextBatch();

 private:
  void addColumns(const parquet::arrow::SchemaField& field, const std::string& prefix);
  void putIndexFirst();
  double bytesPerRow(int leaf) const;

  QString label_;
  std::unique_ptr<parquet::arrow::FileReader> reader_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;  // Of one row group.
  std::shared_ptr<std::vector<ParquetColumn>> columns_;
  std::vector<int> leaves_;  // The decoded columns, by Parquet's numbers.
  int nextRowGroup_ = 0;
  std::int64_t rows_ = 0;
  std::int64_t rowsRead_ = 0;
};

}  // namespace asnmf

#endif
