#pragma once

#include <QHeaderView>

namespace asnmf {

class TableModel;

// A TableModel's headings, aligned with their cells' text, below a row for the table's spans if it has any.
class TableHeader : public QHeaderView {
 public:
  TableHeader(const TableModel* model, QWidget* parent);

  // What a column needs for its heading, and for its share of its span's label.
  int widthFor(int column, bool narrow) const;

  QSize sizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  int spanRowHeight() const;
  int markRoom(int column) const;

  const TableModel* model_;
};

}  // namespace asnmf
