#pragma once

#include <QTableView>

#include "ui/tables/table_model.h"

namespace asnmf {

// Draws a Table's headings and cells, with the columns fitted to its width.
class TableGrid : public QTableView {
 public:
  TableGrid();

  void setTable(const Table& table);
  const Table& table() const { return model_->table(); }

  QSize sizeHint() const override;

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  class Header;

  void fitColumns();

  TableModel* model_;
  Header* header_;
};

}  // namespace asnmf
