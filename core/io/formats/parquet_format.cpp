#include "core/io/formats/formats.h"

#ifdef ASNMF_HAS_PARQUET

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

#include <arrow/array.h>
#include <arrow/buffer.h>
#include <arrow/buffer_builder.h>
#include <arrow/extension_type.h>
#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/exception.h>
#include <parquet/file_reader.h>

#include <algorithm>

#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/io/fields/fields.h"
#include "core/io/formats/arrow_text.h"
#include "core/io/formats/block_pipeline.h"

namespace asnmf {
namespace {

// Bytes and lists of floats that take more than this a row are images or embeddings, and are not decoded.
constexpr double kBulkyBytesPerRow = 256;
// A batch aims at this size, within these numbers of rows.
constexpr double kBatchBytes = 1 << 20;
constexpr double kFewestBatchRows = 128;
constexpr double kMostBatchRows = 16'384;

[[noreturn]] void refuseParquet(const QString& label, const QString& cause) {
  throw Error(QString("Cannot read the Parquet file %1, which may be damaged or cut short: %2.")
                  .arg(label, cause.section('\n', 0, 0).remove(QRegularExpression(R"(^\w+: |[.\s]+$)"))));
}

// Parquet is read from its end, so a file that has to be unpacked is held in memory.
std::shared_ptr<arrow::io::RandomAccessFile> openSeekable(const Input& input, const Progress& progress) {
  ByteStream bytes(input, progress);
  if (!bytes.isPacked()) {
    PARQUET_ASSIGN_OR_THROW(auto file,
                            arrow::io::ReadableFile::Open(QFile::encodeName(input.path).toStdString()));
    return file;
  }
  const double limit = usableMemory() / 4;
  arrow::BufferBuilder unpacked;
  for (std::string_view piece = bytes.read(); !piece.empty(); piece = bytes.read()) {
    PARQUET_THROW_NOT_OK(unpacked.Append(piece));
    if (static_cast<double>(unpacked.length()) > limit) {
      throw Error(QString("%1 is too large to be read in its archive, at more than %2. Unpack it first.")
                      .arg(input.label(), formatBytes(limit)));
    }
  }
  PARQUET_ASSIGN_OR_THROW(auto buffer, unpacked.Finish());
  return std::make_shared<arrow::io::BufferReader>(std::move(buffer));
}

std::unique_ptr<parquet::arrow::FileReader> openArrowReader(const Input& input, const Progress& progress) {
  // Pages are read as they are needed, since one row group may be the whole file.
  parquet::ReaderProperties file;
  file.enable_buffered_stream();
  file.set_page_checksum_verification(true);
  parquet::ArrowReaderProperties columns;
  columns.set_pre_buffer(false);
  // In nanoseconds, Spark's timestamps would overflow outside the years 1678 to 2261.
  columns.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MILLI);

  parquet::arrow::FileReaderBuilder builder;
  PARQUET_THROW_NOT_OK(builder.Open(openSeekable(input, progress), file));
  PARQUET_ASSIGN_OR_THROW(auto reader, builder.properties(columns)->Build());
  return reader;
}

arrow::Type::type storageOf(const parquet::arrow::SchemaField& field) {
  return field.field->type()->storage_id();
}

// The fields of a struct are columns of their own.
void appendAsText(const std::shared_ptr<arrow::Array>& column, std::vector<TextColumn>& texts) {
  if (column->type_id() == arrow::Type::EXTENSION) {
    appendAsText(static_cast<const arrow::ExtensionArray&>(*column).storage(), texts);
  } else if (column->type_id() == arrow::Type::STRUCT) {
    PARQUET_ASSIGN_OR_THROW(const auto fields, static_cast<const arrow::StructArray&>(*column).Flatten());
    for (const auto& field : fields) appendAsText(field, texts);
  } else {
    texts.push_back(columnAsText(column));
  }
}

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
  ParquetBatch(QString label, std::span<const ParquetColumn> columns,
               std::shared_ptr<arrow::RecordBatch> batch, std::int64_t first)
      : label_(std::move(label)),
        columns_(columns),
        batch_(std::move(batch)),
        firstInFile_(first),
        size_(batch_->num_rows()) {}

  bool next(Row& row) override {
    if (batch_) convert();
    while (taken_ < size_) {
      const std::int64_t at = taken_++;
      row.line = firstInFile_ + taken_;
      row.fields.clear();
      bool hasText = false;
      for (const ParquetColumn& column : columns_) {
        std::string_view cell = column.constant;
        if (column.decoded >= 0) {
          cell = texts_.at(column.decoded)[at];
          hasText = hasText || !cell.empty();
        } else if (column.range) {
          cell = rangeText_ = std::to_string(column.range->start + column.range->step * (firstInFile_ + at));
        }
        row.fields.emplace_back(cell.data(), cell.size());
      }
      if (hasText) return true;
    }
    return false;
  }

 private:
  void convert() try {
    const std::shared_ptr<arrow::RecordBatch> batch = std::move(batch_);
    PARQUET_THROW_NOT_OK(batch->ValidateFull());
    for (const auto& column : batch->columns()) appendAsText(column, texts_);
  } catch (const parquet::ParquetException& error) {
    refuseParquet(label_, error.what());
  }

  QString label_;
  std::span<const ParquetColumn> columns_;
  std::shared_ptr<arrow::RecordBatch> batch_;  // Null once converted.
  std::vector<TextColumn> texts_;
  std::string rangeText_;
  std::int64_t firstInFile_;
  std::int64_t size_;
  std::int64_t taken_ = 0;
};

class ParquetRows : public RowSource {
 public:
  explicit ParquetRows(const FileToOpen& file) try
      : label_(file.input.label()),
        progress_(file.progress),
        reader_(openArrowReader(file.input, file.progress)),
        rows_(reader_->parquet_reader()->metadata()->num_rows()) {
    for (const parquet::arrow::SchemaField& field : reader_->manifest().schema_fields) addColumns(field, {});
    if (leaves_.empty()) throw Error(QString("%1 has no column of text or numbers.").arg(label_));
    putIndexFirst();
    for (const ParquetColumn& column : columns_) header.push_back(column.name);

    double rowBytes = 0;
    for (const int leaf : leaves_) rowBytes += std::max<double>(bytesPerRow(leaf), sizeof(std::int64_t));
    reader_->set_batch_size(
        static_cast<std::int64_t>(std::clamp(kBatchBytes / rowBytes, kFewestBatchRows, kMostBatchRows)));
  } catch (const parquet::ParquetException& error) {
    refuseParquet(file.input.label(), error.what());
  }

  bool next(Row& row) override {
    while (!batch_ || !batch_->next(row)) {
      batch_ = nextBatch();
      if (!batch_) return false;
    }
    return true;
  }

  bool readInBlocks(const BlockReader& read, std::size_t) override {
    runBlockPipeline([&] { return batch_ ? std::move(batch_) : nextBatch(); }, read,
                     [](auto, const auto& deliver) { deliver(); });
    return true;
  }

  TableTraits traits() const override {
    return {.format = "Parquet",
            .rowNoun = "row",
            .expectedRows = static_cast<std::size_t>(rows_),
            .isText = false,
            .hasHeader = true};
  }

 private:
  // Judged by the first row group.
  double bytesPerRow(int leaf) const {
    const auto metadata = reader_->parquet_reader()->metadata();
    if (metadata->num_row_groups() == 0) return 0;
    const auto group = metadata->RowGroup(0);
    return static_cast<double>(group->ColumnChunk(leaf)->total_uncompressed_size()) /
           static_cast<double>(std::max<std::int64_t>(group->num_rows(), 1));
  }

  void addColumns(const parquet::arrow::SchemaField& field, const std::string& prefix) {
    std::string name = prefix + std::string(trimmed(field.field->name()));
    if (storageOf(field) == arrow::Type::STRUCT) {
      for (const parquet::arrow::SchemaField& child : field.children) addColumns(child, name + '.');
      return;
    }
    const bool isList = field.children.size() == 1;
    const parquet::arrow::SchemaField& leaf = isList ? field.children[0] : field;
    const arrow::Type::type type = storageOf(leaf);
    const bool mayBeBulky = type == arrow::Type::BINARY || type == arrow::Type::LARGE_BINARY ||
                            type == arrow::Type::BINARY_VIEW || type == arrow::Type::FIXED_SIZE_BINARY ||
                            (isList && arrow::is_floating(type));
    if (leaf.is_leaf() && !(mayBeBulky && bytesPerRow(leaf.column_index) > kBulkyBytesPerRow)) {
      columns_.push_back({std::move(name), static_cast<int>(leaves_.size())});
      leaves_.push_back(leaf.column_index);
    } else {
      // A list of records is refused as the items, here as in any format.
      columns_.push_back({.name = std::move(name), .constant = isList ? "[{…}]" : "(binary)"});
    }
  }

  // pandas stores its index last. In CSV it comes first, and has no name unless it was given one.
  void putIndexFirst() {
    static const QRegularExpression unnamed(R"(^__(index_level_\d+|null_dask_index)__$)");
    const auto metadata = reader_->parquet_reader()->metadata()->key_value_metadata();
    const QByteArray pandas = QByteArray::fromStdString(metadata ? metadata->Get("pandas").ValueOr("") : "");
    const QJsonArray index = QJsonDocument::fromJson(pandas).object().value("index_columns").toArray();

    const auto isUnnamed = [](const ParquetColumn& column) { return toText(column.name).contains(unnamed); };
    std::ranges::stable_partition(columns_, [&](const ParquetColumn& column) {
      return isUnnamed(column) || index.contains(toText(column.name));
    });
    for (ParquetColumn& column : columns_) {
      if (isUnnamed(column)) column.name.clear();
    }
    const QJsonObject range = index.at(0).toObject();
    if (const QString name = range["name"].toString(); range["kind"] == "range" && !name.isEmpty()) {
      columns_.insert(columns_.begin(), {.name = name.toStdString(),
                                         .range = {{range["start"].toInteger(), range["step"].toInt()}}});
    }
  }

  // Null at the end.
  std::unique_ptr<ParquetBatch> nextBatch() try {
    progress_.report("Reading " + label_, rowsRead_, std::max(rows_, rowsRead_));
    std::shared_ptr<arrow::RecordBatch> decoded;
    // A row group at a time, because each has its own dictionaries, which a nested column cannot mix.
    while (!decoded) {
      if (batches_) {
        PARQUET_THROW_NOT_OK(batches_->ReadNext(&decoded));
        if (!decoded) batches_.reset();
      } else if (nextRowGroup_ < reader_->num_row_groups()) {
        PARQUET_ASSIGN_OR_THROW(batches_, reader_->GetRecordBatchReader({nextRowGroup_++}, leaves_));
      } else if (rowsRead_ == rows_) {
        return nullptr;
      } else {
        refuseParquet(
            label_,
            QString("it promises %1, and has %2").arg(formatCount(rows_, "row"), formatCount(rowsRead_)));
      }
    }
    const std::int64_t first = std::exchange(rowsRead_, rowsRead_ + decoded->num_rows());
    return std::make_unique<ParquetBatch>(label_, columns_, std::move(decoded), first);
  } catch (const parquet::ParquetException& error) {
    refuseParquet(label_, error.what());
  }

  QString label_;
  Progress progress_;
  std::unique_ptr<parquet::arrow::FileReader> reader_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;  // Of one row group.
  std::vector<ParquetColumn> columns_;
  std::vector<int> leaves_;  // The decoded columns, by Parquet's numbers.
  int nextRowGroup_ = 0;
  std::int64_t rows_;
  std::int64_t rowsRead_ = 0;
  std::unique_ptr<ParquetBatch> batch_;
};

}  // namespace
}  // namespace asnmf

#endif

namespace asnmf {

std::unique_ptr<RowSource> openParquet(const FileToOpen& file) {
  // The magic number, and the byte that opens a Thrift header, which a text that starts with "PAR1" lacks.
  if (!ByteStream(file.input, file.progress.silent()).read().starts_with("PAR1\x15")) return nullptr;
#ifdef ASNMF_HAS_PARQUET
  return std::make_unique<ParquetRows>(file);
#else
  throw Error(
      QString("%1 is a Parquet file, and this asnmf was built without Apache Arrow, which reads them. "
              "Use the conda-forge build that docs/install.md describes, or save the table as CSV.")
          .arg(file.input.label()));
#endif
}

}  // namespace asnmf
