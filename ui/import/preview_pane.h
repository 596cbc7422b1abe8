#pragma once

#include <QSplitter>

#include "core/io/sources/import_preview.h"

class QPlainTextEdit;
class QTableWidget;

namespace asnmf {

// The start of a file at three stages: as text, as a table, and as the pairs that come out.
class PreviewPane : public QSplitter {
 public:
  PreviewPane();

  void showPreview(const ImportPreview& preview);
  // Null clears them.
  void showPairs(const DatasetPtr& dataset);

 private:
  void addStage(const QString& title, const QString& name, const QString& help, QWidget* view);

  QPlainTextEdit* raw_;
  QTableWidget* table_;
  QTableWidget* pairs_;
};

}  // namespace asnmf
