#pragma once

#include <QTableView>

#include "core/figures/table.h"

namespace asnmf {

// Draws a Table's headings and cells, with the columns fitted to its width.
class TableGrid : public QTableView {
 public:
  TableGrid();

  void setTable(const Table& table);
  const Table& table() const;

  QSize sizeHint() const override;

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  class Cells;
  class CellDelegate;
  class Header;

  void fitColumns();

  Cells* model_;
  Header* header_;
};

}  // namespace asnmf
