#pragma once

#include <QLabel>
#include <QTextEdit>

#include <array>

#include "ui/export/figure_view.h"
#include "ui/tables/table_view.h"

namespace asnmf {

// A verdict above two or three charts, and below them any details beside a table.
class MeasuredPage : public QWidget {
 public:
  struct Content {
    QString verdict;
    std::array<Figure, 3> figures;
    std::array<QString, 3> placeholders;  // A chart without one is hidden.
    QStringList details;
    Table table;
  };

  MeasuredPage();

  void setContent(const Content& content);

 private:
  QLabel* verdict_;
  std::array<FigureView*, 3> charts_;
  QTextEdit* details_;
  QStringList paragraphs_;  // What it shows.
  TableView* table_;
};

}  // namespace asnmf
