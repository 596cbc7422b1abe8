#pragma once

#include "core/figures/table.h"
#include "core/report/common/compare_text.h"

namespace asnmf {

inline constexpr const char* kPredatesMetrics =
    "These results are from an earlier version, which did not compute this. Run the study again.";

// One group of bars, or one column of a table.
struct Column {
  QString label;
  Group group;
  Measure measure;
};

// The model's value in a column, over the repeats that the models share.
std::optional<Summary> comparedSummary(const Document& document, int dataset, const QString& model,
                                       const Column& column);

// The values that a chart or table shows, and what it must say for them to be read rightly.
struct ShownResults {
  const Document& document;
  std::vector<int> datasets;
  std::vector<Column> columns;
  QStringList models;

  // Every model of one dataset, or of all.
  static ShownResults of(const Document& document, int dataset, std::vector<Column> columns);
  static ShownResults of(const Document& document, std::vector<Column> columns);

  // It says what was fitted, and for an outside model when that has fewer repeats than the study.
  QString labelOf(const QString& model) const;
  // With its label and colour, and no points.
  Series seriesOf(const QString& model, Series::Kind kind = Series::Kind::Bars) const;
  // "mean of 3 repeats with 95% interval", counting the repeats that the models share.
  QString repeats(bool withInterval = true) const;
  // Usually empty. Says that results are missing or out of date, or that they mean less than they seem to.
  QString warnings() const;

  // Gives a figure of one dataset its subtitle, stamp and caption, which holds `explanation`.
  void describe(Figure& figure, const QString& repeatsText, const QString& explanation,
                Varied varied = Varied::Nothing) const;
  // Gives a table its stamp and its note, which holds `legend`.
  void describe(Table& table, const QString& legend, bool withInterval = true) const;
};

}  // namespace asnmf
