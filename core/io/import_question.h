#pragma once

#include <QStringList>

#include "core/base/error.h"

namespace asnmf {

// The file can be read once the user sets an import option. The message names the cause and the option.
class ImportQuestion : public Error {
 public:
  using Error::Error;
};

// Which sheet of a workbook to read.
class SheetQuestion : public ImportQuestion {
 public:
  SheetQuestion(const QString& message, QStringList sheets)
      : ImportQuestion(message), sheets_(std::move(sheets)) {}
  const QStringList& sheets() const { return sheets_; }

 private:
  QStringList sheets_;
};

}  // namespace asnmf
