#pragma once

#include "core/figures/table.h"
#include "core/report/common/compare_notes.h"

namespace asnmf {

inline constexpr const char* kDiffersMark = "†";

// Some models' values in one column, and how they compare.
class RankedColumn {
 public:
  RankedColumn(const Document& document, int dataset, Column column, QStringList models);

  const QStringList& models() const { return models_; }
  // Null for a model that has no value here.
  const Summary* summaryOf(const QString& model) const;
  // Best first. Empty while any model is still to come: the quickest is not the best just because the others
  // are still training.
  const QStringList& ranking() const { return ranking_; }
  // Empty where there is none.
  QString bestBeside(const QString& model) const;
  // How much better `model` is than `other`, in percent of the latter.
  std::optional<double> gain(const QString& model, const QString& other) const;
  std::optional<Comparison> test(const QString& model, const QString& other) const;
  bool differ(const QString& model, const QString& other) const;
  // Enough for small values.
  int decimalsFor(int wanted) const;
  // Its number, or why there is none.
  TableCell cellOf(const QString& model, int decimals) const;

 private:
  bool hasFailed(const QString& model) const;

  const Study& study_;
  const DatasetResults& results_;
  Column column_;
  QStringList models_;
  std::map<QString, Summary> summaries_;
  QStringList ranking_;
};

// A mean with its interval, as every chart and table shows one.
Point estimatePoint(double x, const Summary& summary);
TableCell estimateCell(const Estimate& estimate, int decimals, bool stale = false);
// "+1.25", or a dash.
TableCell gainCell(std::optional<double> percent);
// "paired t test over users, Holm-corrected p < 0.05"
QString testPhrase();

}  // namespace asnmf
