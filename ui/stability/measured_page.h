#pragma once

#include <QLabel>

#include <array>

#include "ui/export/figure_view.h"
#include "ui/stability/findings_view.h"
#include "ui/tables/table_view.h"

namespace asnmf {

// A verdict above two charts, and below them any details beside a table.
class MeasuredPage : public QWidget {
 public:
  struct Content {
    QString verdict;
    std::array<Figure, 2> figures;
    std::array<QString, 2> placeholders;
    QStringList details;
    Table table;
  };

  MeasuredPage();

  void setContent(const Content& content);

 private:
  QLabel* verdict_;
  std::array<FigureView*, 2> charts_;
  FindingsView* details_;
  TableView* table_;
};

}  // namespace asnmf
