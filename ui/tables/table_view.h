#pragma once

#include <QWidget>

#include "core/figures/table.h"

class QLabel;

namespace asnmf {

class TableGrid;

// Shows a Table with its title and note, and lets the user copy it. Its size hint has room for
// every row of a short table; the vertical size policy Minimum makes a layout grant that.
class TableView : public QWidget {
  Q_OBJECT

 public:
  explicit TableView(QWidget* parent = nullptr);

  // Keeps the selection and the scroll position when the table's shape is unchanged.
  void setTable(const Table& table);
  const Table& table() const;

  // Selects the row and scrolls to it; -1 clears the selection.
  void setCurrentRow(int row);

  // Copies the selected cells, or else the whole table, as tab-separated text.
  void copy() const;

 Q_SIGNALS:
  // By mouse, keyboard or setCurrentRow. A table of a new shape has no current row, and does not signal that.
  void currentRowChanged(int row);

 private:
  class FoldedNote;

  QLabel* title_;
  TableGrid* grid_;
  QLabel* stamp_;
  FoldedNote* note_;
};

}  // namespace asnmf
