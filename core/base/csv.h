#pragma once

#include <QByteArray>
#include <QString>
#include <QStringList>

#include <cstdint>
#include <optional>
#include <utility>

#include "core/base/formula_guard.h"

namespace asnmf {

// Guarded text that a spreadsheet would run as a formula gets an apostrophe in front. Exact text is for
// programs.
enum class CsvText { Guarded, Exact };

// Builds a CSV file cell by cell: UTF-8, commas, LF, no byte order mark.
class CsvWriter {
 public:
  explicit CsvWriter(const QStringList& header, CsvText style = CsvText::Guarded);

  // For further rows of a file, or a part of a row.
  static CsvWriter withoutHeader(CsvText style = CsvText::Guarded) { return CsvWriter(style); }

  CsvWriter& text(const QString& value);
  CsvWriter& number(std::optional<double> value);
  CsvWriter& integer(std::optional<std::int64_t> value);
  CsvWriter& endRow();

  const QByteArray& bytes() const { return bytes_; }
  // The rows so far, which it then forgets, so that a long file is never in memory as a whole.
  QByteArray takeBytes() { return std::exchange(bytes_, {}); }

 private:
  explicit CsvWriter(CsvText style) : style_(style) {}
  void startCell();

  CsvText style_;
  QByteArray bytes_;
  bool rowStarted_ = false;
};

// The double that prints with no more digits than it takes to read `value` back: 4.1, not 4.099999904632568.
double shortestDouble(float value);

}  // namespace asnmf
