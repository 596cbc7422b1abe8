#include "core/explore/factors.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/explore/top_lists.h"

namespace asnmf {

FactorReader::FactorReader(Recommender recommender)
    : recommender_(std::move(recommender)), minimumCount_(defaultMinimumCount(*recommender_.data)) {
  const Factors& fit = recommender_.factors();
  for (int k = 0; k < fit.items.columns(); ++k) factors_.push_back({k});
  for (Index user = 0; user < fit.users.rows(); ++user) {
    for (Layer& layer : factors_) layer.userSum += fit.users(user, layer.column);
  }
  for (Index item = 0; item < fit.items.rows(); ++item) {
    for (Layer& layer : factors_) layer.itemSum += fit.items(item, layer.column);
  }
  double total = 0;
  for (const Layer& layer : factors_) total += layer.userSum * layer.itemSum;
  for (Layer& layer : factors_) layer.share = total > 0 ? layer.userSum * layer.itemSum / total : 0;
  std::ranges::stable_sort(factors_, std::greater(), &Layer::share);
}

std::vector<Index> FactorReader::topItems(int factor, int length) const {
  if (share(factor) == 0) return {};
  const Matrix& items = recommender_.factors().items;
  BestItems best(length);
  for (Index item = 0; item < items.rows(); ++item) {
    const float weight = items(item, column(factor));
    if (weight > 0 && recommender_.data->byItem.row(item).size() >= minimumCount_) best.offer(item, weight);
  }
  std::vector<Index> top;
  for (const ScoredItem& entry : best.finish()) top.push_back(entry.item);
  return top;
}

double FactorReader::weight(int factor, Index item) const {
  return share(factor) > 0 ? recommender_.factors().items(item, column(factor)) / factors_[factor].itemSum
                           : 0;
}

double FactorReader::partOfItem(int factor, Index item) const {
  const auto part = [&](const Layer& layer) {
    return layer.userSum * recommender_.factors().items(item, layer.column);
  };
  double total = 0;
  for (const Layer& layer : factors_) total += part(layer);
  return total > 0 ? part(factors_[factor]) / total : 0;
}

std::vector<FactorReader::Part> FactorReader::partsOfScore(const float* user, Index item) const {
  return parts(user, [&](const Layer& layer) { return recommender_.factors().items(item, layer.column); });
}

std::vector<FactorReader::Part> FactorReader::partsOfRow(IdKind kind, const float* row) const {
  return parts(row, kind == IdKind::User ? &Layer::itemSum : &Layer::userSum);
}

std::vector<FactorReader::Part> FactorReader::parts(const float* row,
                                                    const std::function<double(const Layer&)>& other) const {
  std::vector<Part> parts;
  double score = 0;
  for (int factor = 0; factor < count(); ++factor) {
    const double part = row[column(factor)] * other(factors_[factor]);
    if (part > 0) parts.push_back({factor, part});
    score += part;
  }
  for (Part& part : parts) part.share /= score;
  std::ranges::stable_sort(parts, std::greater(), &Part::share);
  return parts;
}

QString formatShare(double share) {
  return QString::number(100 * share, 'f', share < 0.0995 ? 1 : 0) + '%';
}

QString factorName(int factor) {
  return 'F' + QString::number(factor + 1);
}

QString topTitles(const FactorReader& factors, int factor, int length) {
  QStringList titles;
  for (const Index item : factors.topItems(factor, length))
    titles.append(factors.recommender().dataset->itemLabel(item));
  return titles.join("; ");
}

Table factorsTable(const FactorReader& factors) {
  Table table{"factors",
              "Factors",
              "Share: the factor's part of all scores. Each fit numbers its factors by it.",
              {"Factor", "Share", "Top items"}};
  for (int factor = 0; factor < factors.count(); ++factor) {
    const double share = factors.share(factor);
    table.rows.push_back({{factorName(factor)},
                          {formatShare(share), share},
                          {share > 0 ? topTitles(factors, factor, 5) : "Unused"}});
  }
  return table;
}

Table factorItemsTable(const FactorReader& factors, int factor) {
  constexpr int kItemsListed = 50;
  const Recommender& recommender = factors.recommender();
  Table table{QString("factor-%1").arg(factor + 1),
              "Top items of " + factorName(factor),
              "Weight: the item's part of the factor. Part: the factor's part of the item's scores.",
              {"Item", "Weight", "Part", "Users"}};
  if (factors.minimumCount() > 1)
    table.note +=
        QString(" Items with fewer than %1 ratings are left out.").arg(formatCount(factors.minimumCount()));
  for (const Index item : factors.topItems(factor, kItemsListed)) {
    const double weight = factors.weight(factor, item);
    const double part = factors.partOfItem(factor, item);
    const Index users = recommender.data->byItem.row(item).size();
    table.rows.push_back({{recommender.dataset->itemLabel(item)},
                          {formatNumber(100 * weight, 2) + '%', weight},
                          {formatShare(part), part},
                          {formatCount(users), users}});
  }
  return table;
}

Figure factorHeatMap(const FactorReader& factors, int factor) {
  constexpr int kFactorsShown = 8;
  constexpr int kItemsAFactor = 3;
  const int first = factor / kFactorsShown * kFactorsShown;
  const int end = std::min(first + kFactorsShown, factors.count());
  HeatMap map{{}, {}, "Part of the item's scores", {}};
  std::vector<Index> items;
  for (int shown = first; shown < end; ++shown) {
    map.columnLabels.append(factorName(shown));
    for (const Index item : factors.topItems(shown, kItemsAFactor)) {
      if (std::ranges::find(items, item) == items.end()) items.push_back(item);
    }
  }
  for (const Index item : items) {
    map.rowLabels.append(factors.recommender().dataset->itemLabel(item));
    for (int shown = first; shown < end; ++shown) map.values.push_back(factors.partOfItem(shown, item));
  }
  Figure figure{.name = "factor-heat-map",
                .title = QString("Top items of factors %1 to %2").arg(first + 1).arg(end),
                .subtitle = factors.recommender().provenance()};
  if (!items.empty()) figure.heatMap = std::move(map);
  return figure;
}

}  // namespace asnmf
