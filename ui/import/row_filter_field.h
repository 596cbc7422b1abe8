#pragma once

#include <QWidget>

#include <map>

#include "core/io/sources/import_preview.h"

class QComboBox;
class QLineEdit;
class QMenu;

namespace asnmf {

// Edits the row filter a column at a time: its values are ticked in a menu, or typed.
class RowFilterField : public QWidget {
  Q_OBJECT

 public:
  RowFilterField();

  // Each is the text of a RowFilter.
  void setFilters(const QStringList& filters);
  void offerColumns(const ImportPreview& preview);

 Q_SIGNALS:
  void edited(const QStringList& filters);

 private:
  QString column() const;
  void showColumns();
  void showValues();
  void fillMenu(QMenu& menu);
  void keep(const QStringList& values);

  QComboBox* column_;
  QLineEdit* values_;
  QStringList names_;
  std::vector<QStringList> commonValues_;
  std::map<QString, QStringList> kept_;  // By what the option calls the column.
};

}  // namespace asnmf
