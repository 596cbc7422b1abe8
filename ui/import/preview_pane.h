#pragma once

#include <QWidget>

#include "core/io/sources/import_preview.h"

class QPlainTextEdit;
class QStackedWidget;
class QTabBar;
class QTableWidget;

namespace asnmf {

// The start of a file as a table, with a chooser of its role above each column. Further pages show it as
// text, and the pairs that come out.
class PreviewPane : public QWidget {
  Q_OBJECT

 public:
  PreviewPane();

  void showPreview(const ImportPreview& preview);
  // Null clears them.
  void showPairs(const DatasetPtr& dataset);

 Q_SIGNALS:
  void useChosen(int column, asnmf::ColumnUse use);

 private:
  class RoleHeader;

  void addPage(const QString& title, const QString& name, const QString& help, QWidget* view);
  QWidget* chooserFor(int column);

  ImportPreview preview_;
  QTabBar* bar_;
  QStackedWidget* pages_;
  QPlainTextEdit* raw_;
  RoleHeader* header_;
  QTableWidget* table_;
  QTableWidget* pairs_;
};

}  // namespace asnmf
