#pragma once

#include <QByteArray>
#include <QString>
#include <QStringList>

#include <cstdint>
#include <optional>

namespace asnmf {

// Builds a CSV file cell by cell: UTF-8, commas, LF, no byte order mark.
class CsvWriter {
 public:
  explicit CsvWriter(const QStringList& header);

  // Text that a spreadsheet would run as a formula gets an apostrophe in front. Plain negative numbers do
  // not.
  CsvWriter& text(const QString& value);
  CsvWriter& number(std::optional<double> value);
  CsvWriter& integer(std::optional<std::int64_t> value);
  CsvWriter& endRow();

  const QByteArray& bytes() const { return bytes_; }

 private:
  void startCell();

  QByteArray bytes_;
  bool rowStarted_ = false;
};

// The double that prints with no more digits than it takes to read `value` back: 4.1, not 4.099999904632568.
double shortestDouble(float value);

// `text` with the apostrophe, if it needs one, that keeps a spreadsheet from running it.
QString neutraliseFormula(const QString& text);

// The text that CsvWriter::text was given, from the unquoted cell that it wrote.
QString restoreCsvText(const QString& cell);

}  // namespace asnmf
