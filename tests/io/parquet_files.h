#pragma once

#include <QByteArray>

#include <arrow/api.h>
#include <arrow/io/memory.h>
#include <arrow/json/from_string.h>
#include <parquet/arrow/writer.h>
#include <parquet/exception.h>

namespace asnmf::test {

struct ArrowColumn {
  std::string name;
  std::shared_ptr<arrow::DataType> type;
  std::string json;  // An array of its cells.
};

inline std::shared_ptr<arrow::Table> arrowTable(const std::vector<ArrowColumn>& columns) {
  arrow::FieldVector fields;
  arrow::ArrayVector arrays;
  for (const auto& [name, type, json] : columns) {
    fields.push_back(arrow::field(name, type));
    PARQUET_ASSIGN_OR_THROW(arrays.emplace_back(), arrow::json::ArrayFromJSONString(type, json));
  }
  return arrow::Table::Make(arrow::schema(fields), arrays);
}

struct ParquetStyle {
  std::int64_t rowGroupRows = 2;
  arrow::Compression::type compression = arrow::Compression::SNAPPY;
  bool int96Times = false;
  bool storesSchema = true;  // Arrow's own types, which other writers leave out.
};

inline QByteArray parquetOf(const std::shared_ptr<arrow::Table>& table, const ParquetStyle& style = {}) {
  parquet::WriterProperties::Builder file;
  file.compression(style.compression)->enable_page_checksum();
  parquet::ArrowWriterProperties::Builder columns;
  if (style.storesSchema) columns.store_schema();
  if (style.int96Times) columns.enable_deprecated_int96_timestamps();
  PARQUET_ASSIGN_OR_THROW(const auto sink, arrow::io::BufferOutputStream::Create());
  PARQUET_THROW_NOT_OK(parquet::arrow::WriteTable(*table, arrow::default_memory_pool(), sink,
                                                  style.rowGroupRows, file.build(), columns.build()));
  PARQUET_ASSIGN_OR_THROW(const auto bytes, sink->Finish());
  return QByteArray::fromStdString(bytes->ToString());
}

}  // namespace asnmf::test
