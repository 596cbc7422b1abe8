#include "core/base/csv.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "core/base/text.h"

namespace asnmf {
namespace {

// Semicolons and tabs separate cells in some locales, and many readers trim unquoted spaces.
bool needsQuotes(const QByteArray& cell) {
  return cell.startsWith(' ') || cell.endsWith(' ') || std::any_of(cell.begin(), cell.end(), [](char c) {
           return c == ',' || c == '"' || c == '\n' || c == '\r' || c == ';' || c == '\t';
         });
}

}  // namespace

CsvWriter::CsvWriter(const QStringList& header, CsvText style) : style_(style) {
  for (const QString& name : header) text(name);
  endRow();
}

CsvWriter& CsvWriter::text(const QString& value) {
  startCell();
  QByteArray cell = (style_ == CsvText::Exact ? value : neutraliseFormula(value)).toUtf8();
  if (needsQuotes(cell)) cell = '"' + cell.replace('"', "\"\"") + '"';
  bytes_ += cell;
  return *this;
}

CsvWriter& CsvWriter::number(std::optional<double> value) {
  startCell();
  if (value) bytes_ += formatExact(*value).toLatin1();
  return *this;
}

CsvWriter& CsvWriter::integer(std::optional<std::int64_t> value) {
  startCell();
  if (value) bytes_ += QByteArray::number(static_cast<qlonglong>(*value));
  return *this;
}

CsvWriter& CsvWriter::endRow() {
  bytes_ += '\n';
  rowStarted_ = false;
  return *this;
}

void CsvWriter::startCell() {
  if (rowStarted_) bytes_ += ',';
  rowStarted_ = true;
}

double shortestDouble(float value) {
  std::array<char, 32> text{};
  double result = value;
  std::from_chars(text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr, result);
  return result;
}

}  // namespace asnmf
