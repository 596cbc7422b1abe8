#pragma once

#include "core/figures/table.h"
#include "ui/report/report_pages.h"

namespace asnmf {

// A table with its caption and note. It repeats its headings on each page, and one with too many columns for
// the width is continued below, with the columns that name its rows repeated.
class ReportTable {
 public:
  ReportTable(const Table& table, int number);

  // What must fit on the page where the table starts: all of it, unless it is long.
  double leadingHeight() const;
  void addTo(ReportPages& pages) const;

 private:
  struct Column {
    qsizetype index;
    bool numeric;
    double markWidth;
    double least;  // The width below which a word or a number would be broken.
    double width;
  };
  using Part = std::vector<Column>;

  struct Row {
    double height = 0;
    ReportPages::Drawing drawing;
  };

  ReportPages::Text caption(const QString& ending = {}) const;
  Part measureColumns() const;
  Row layOutRow(const Part& part, qsizetype row) const;
  Row layOutSpans(const Part& part) const;  // Of no height without any.
  void addPart(ReportPages& pages, const Part& part) const;

  const Table& table_;
  int number_;
  double points_ = 8;
  std::vector<Part> parts_;
};

}  // namespace asnmf
