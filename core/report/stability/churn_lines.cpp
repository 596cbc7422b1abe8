#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "core/report/common/compare_text.h"
#include "core/report/stability/churn_figures.h"
#include "core/stability/churn.h"
#include "core/stability/churn_comparison.h"

namespace asnmf {

QString missingChurnStamp(const Document& document, int dataset, const std::vector<Group>& groups) {
  const Study& study = document.study;
  const DatasetResults& results = document.results[dataset];
  std::set<CellKey> wanted;
  std::set<CellKey> measured;
  for (const Group& group : groups) {
    for (const CellKey& key : cellsOf(study, dataset, group)) {
      if (results.churn(study, dataset, key) != nullptr) measured.insert(key);
      if (measured.contains(key) || (!results.failures.contains(key) && canMeasureChurn(study, dataset, key)))
        wanted.insert(key);
    }
  }
  if (measured.size() == wanted.size()) return {};
  if (measured.empty()) return "Churn is not measured yet.";
  return QString("Partial churn: %1 of %2 measurements.").arg(measured.size()).arg(wanted.size());
}

QStringList churnWarnings(const Document& document, int dataset, const Group& group, Refit refit, int k) {
  const Study& study = document.study;
  if (!missingChurnStamp(document, dataset, {group}).isEmpty()) return {};
  const ChurnComparison comparison(study, dataset, document.results[dataset], group, refit, k);
  const QString where = study.allRates().size() > 1 ? QString(" at %1%").arg(group.rate) : QString();
  if (comparison.seeds().empty()) return {QString("The models' refits share no repeat%1.").arg(where)};
  QStringList warnings;
  if (std::ssize(comparison.seeds()) < study.repeats) {
    warnings << QString("%1%2 is shown on the %3 of %4 that the models share.")
                    .arg(labelOf(refit), where, formatCount(std::ssize(comparison.seeds()), "repeat"))
                    .arg(study.repeats);
  }
  const QStringList models = document.shownModels(dataset);
  Index most = 0;
  for (const QString& model : models) most = std::max(most, comparison.users(model));
  for (const QString& model : models) {
    const Index users = comparison.users(model);
    if (users > 0 && users < most)
      warnings << QString("%1's files list %2 of the %3 users%4.")
                      .arg(model, formatCount(users), formatCount(most), where);
  }
  return warnings;
}

QString churnDefinition(Refit refit) {
  return refit == Refit::Reduced
             ? "Churn@K is the mean share of a user's top K that changes when a random 1% of the training "
               "data is dropped and the model is refitted from the same seed."
             : "Seed churn@K is the mean share of a user's top K that changes when the model is refitted on "
               "the same data from another seed.";
}

void addChurnLines(Figure& figure, const Document& document, int dataset, const std::vector<Group>& groups,
                   std::vector<int> ks) {
  const LineKind kind = document.view.line;
  std::replace(ks.begin(), ks.end(), 0, shownK(document));
  QStringList stamps{figure.stamp, missingChurnStamp(document, dataset, groups)};
  std::vector<ChurnComparison> comparisons;
  for (std::size_t position = 0; position < groups.size(); ++position) {
    comparisons.emplace_back(document.study, dataset, document.results[dataset], groups[position],
                             refitOf(kind), ks[position]);
    stamps += churnWarnings(document, dataset, groups[position], refitOf(kind), ks[position]);
  }
  stamps.removeDuplicates();
  figure.stamp = stamps.join(' ').simplified();

  const std::size_t seriesBefore = figure.series.size();
  for (const QString& model : document.shownModels(dataset)) {
    // The bars' legend already gives each model's colour.
    Series line{.name = document.results[dataset].labelOf(model) + ' ' + labelOf(kind).toLower(),
                .kind = Series::Kind::Line,
                .colour = document.colourOf(model),
                .onRightAxis = true,
                .inLegend = false};
    for (double position = 0; const ChurnComparison& comparison : comparisons) {
      if (const auto churn = comparison.estimate(model))
        line.points.push_back({.x = position, .y = churn->mean});
      ++position;
    }
    if (!line.points.empty()) figure.series.push_back(line);
  }
  if (figure.series.size() == seriesBefore) return;
  const bool oneK = std::ranges::min(ks) == std::ranges::max(ks);
  figure.rightY = {.title = labelOf(kind) + '@' + (oneK ? QString::number(ks.front()) : QString("K")),
                   .includeLow = 0};
  figure.caption +=
      QString(
          " Each line is a model's %1 on the right axis, as a mean over the repeats; lower is steadier. %2")
          .arg(labelOf(kind).toLower(), churnDefinition(refitOf(kind)));
}

}  // namespace asnmf
