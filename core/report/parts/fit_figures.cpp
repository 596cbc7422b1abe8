// The figures of one fit: its parts, a sample as their sum, and all weights.

#include <QHash>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/text.h"
#include "core/report/parts/parts_figures.h"
#include "core/report/parts/parts_findings.h"

namespace asnmf {
namespace {

void extendRuns(std::vector<ColumnSpan>& runs, const QString& label) {
  if (!runs.empty() && runs.back().label == label) {
    ++runs.back().count;
  } else {
    runs.push_back({label, runs.empty() ? 0 : runs.back().first + runs.back().count});
  }
}

// A few runs of features with the same first word or bracketed middle, as "C>A ACA" and "A[C>A]A" have.
std::vector<ColumnSpan> featureGroups(const QStringList& features) {
  constexpr qsizetype kMostGroups = 12;
  static const QRegularExpression group(R"(^[^\[ _]*(?:\[(.+)\])?)");
  std::vector<ColumnSpan> runs;
  for (const QString& feature : features) {
    const QRegularExpressionMatch match = group.match(feature);
    extendRuns(runs, match.captured(match.lastCapturedIndex()));
    if (std::ssize(runs) > std::min(kMostGroups, features.size() / 4)) return {};
  }
  return runs.size() > 1 ? runs : std::vector<ColumnSpan>();
}

// Whether neighbouring features are alike, as in a spectrum. A part sums to 1.
bool isSmooth(const Matrix& parts) {
  double steps = 0;
  double spread = 0;
  for (Index feature = 1; feature < parts.rows(); ++feature) {
    for (int part = 0; part < parts.columns(); ++part) {
      steps += std::pow(parts(feature, part) - parts(feature - 1, part), 2);
      spread += std::pow(parts(feature, part) - 1.0 / parts.rows(), 2);
    }
  }
  return steps < 0.2 * spread;
}

// Without any tile. A few features can all be named, and very many in no order make no profile.
Tiles gridFor(const DataMatrix& matrix, const PartsFit& fit) {
  Tiles grid{.features = matrix.features};
  if (matrix.shape.isValid()) {
    grid.width = matrix.shape.width();
    return grid;
  }
  grid.groups = featureGroups(matrix.features);
  const qsizetype count = matrix.features.size();
  const bool isProfile = count > 30 && (count <= 200 || !grid.groups.empty() || isSmooth(fit.parts));
  grid.kind = isProfile ? Tiles::Kind::Profiles : Tiles::Kind::TopFeatures;
  return grid;
}

QString howTilesRead(const Tiles& grid) {
  if (grid.kind == Tiles::Kind::Images) return "Black is 0, and white is a part's largest value.";
  return "Bars are scaled to each part's largest feature, and a percentage is a feature's share of the "
         "total.";
}

void addWeighted(std::vector<float>& values, const PartsFit& fit, int part, float weight) {
  values.resize(fit.parts.rows());
  for (Index feature = 0; feature < fit.parts.rows(); ++feature)
    values[feature] += weight * fit.parts(feature, part);
}

Tiles::Tile partTile(const PartsFit& fit, int part, float weight, const QString& note) {
  Tiles::Tile tile{QString("Part %1").arg(part + 1), {}, QString::number(part + 1), note};
  addWeighted(tile.values, fit, part, weight);
  return tile;
}

// `shown` are the tiles that stand before the sum, and share its scale.
Figure figureOfSum(const Document& document, const QString& name, const QString& sample,
                   std::vector<Tiles::Tile> shown, const Matrix& weights, Index row) {
  const PartsResults results(document.study, document.results.front());
  const PartsFit& fit = *results.fit;
  Tiles grid = gridFor(*results.matrix, fit);
  const std::size_t mostTerms = grid.kind == Tiles::Kind::Images ? 5 : 3;
  constexpr float kLeastTerm = 0.01F;  // Of the heaviest. At full brightness a lighter one would mislead.
  const std::vector<int> parts = heaviestParts(weights, row);
  Tiles::Tile rebuilt{
      "Rebuilt", std::vector<float>(fit.parts.rows()), "Rebuilt", {}, shown.empty() ? "" : "≈"};
  Tiles::Tile rest{{}, {}, "Others", {}, "+"};
  const double total = std::accumulate(weights.row(row), weights.row(row) + weights.columns(), 0.0);
  const auto shareOf = [total](double weight) { return QString("%1%").arg(qRound(100 * weight / total)); };
  for (const int part : parts) {
    const float weight = weights(row, part);
    addWeighted(rebuilt.values, fit, part, weight);
    if (grid.tiles.size() == mostTerms || weight < kLeastTerm * weights(row, parts.front())) {
      addWeighted(rest.values, fit, part, weight);
    } else {
      grid.tiles.push_back(partTile(fit, part, weight, shareOf(weight)));
      grid.tiles.back().sign = part == parts.front() ? "=" : "+";
      grid.tiles.back().shortName.prepend('#');
    }
  }
  float top = 0;
  for (const float value : shown.empty() ? rebuilt.values : shown.back().values) top = std::fmax(top, value);
  shown.push_back(rebuilt);
  if (grid.kind == Tiles::Kind::Images) {
    for (Tiles::Tile& tile : shown) tile.top = top;
    rest.top = top;
  }
  rest.name = formatCount(std::ssize(parts) - std::ssize(grid.tiles), "other");
  if (!rest.values.empty()) grid.tiles.push_back(rest);
  grid.tiles.insert(grid.tiles.begin(), shown.begin(), shown.end());
  const QString caption =
      "The heaviest parts come first, each with the share of the rebuilt sample's total that it supplies. " +
      howTilesRead(grid);
  return {.name = name,
          .title = sampleInWords(sample) + " as the sum of its parts",
          .subtitle = QString("%1, rank %2. Beside each part is its share")
                          .arg(partsConditions(document), QString::number(fit.rank())),
          .caption = caption,
          .tiles = std::move(grid)};
}

int heaviestOf(const Matrix& shares, Index sample) {
  const std::span row(shares.row(sample), shares.columns());
  return static_cast<int>(std::ranges::max_element(row) - row.begin());
}

// By label as they first appear, then by heaviest part, and then by its share.
std::vector<Index> orderOfSamples(const QStringList& labels, const Matrix& shares) {
  QHash<QString, qsizetype> places;
  std::vector<std::tuple<qsizetype, int, float>> keys;
  for (Index sample = 0; sample < shares.rows(); ++sample) {
    if (!places.contains(labels.value(sample))) places.insert(labels.value(sample), sample);
    const int heaviest = heaviestOf(shares, sample);
    keys.emplace_back(places[labels.value(sample)], heaviest, -shares(sample, heaviest));
  }
  std::vector<Index> order(shares.rows());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Index sample) { return keys[sample]; });
  return order;
}

}  // namespace

Figure partsFigure(const Document& document) {
  const PartsResults results(document.study, document.results.front());
  if (!results.fit) return {};
  Tiles grid = gridFor(*results.matrix, *results.fit);
  const std::vector<double> stabilities = results.stabilities();
  for (int part = 0; part < results.fit->rank(); ++part) {
    grid.tiles.push_back(partTile(
        *results.fit, part, 1,
        stabilities.empty() ? QString() : QString::number(stabilities[part], 'f', 2).replace('-', u'−')));
  }
  const QString caption =
      "The part that rebuilds most of the data comes first. " + howTilesRead(grid) +
      (stabilities.empty() ? "" : " A part's stability is 1 when resampled data always give it back.");
  return {.name = "parts",
          .title = "The parts at rank " + QString::number(results.rank),
          .subtitle =
              partsConditions(document) + (stabilities.empty() ? "" : ". Beside each part is its stability"),
          .caption = caption,
          .tiles = std::move(grid)};
}

Figure sumFigure(const Document& document) {
  const PartsResults results(document.study, document.results.front());
  if (!results.fit) return {};
  const Index sample = shownSample(document);
  std::vector<Tiles::Tile> shown;
  if (document.results.front().facts.matrix.hasCells())
    shown.push_back({"Sample", results.matrix->cellsOf(sample), "Sample"});
  return figureOfSum(document, "sample", results.matrix->samples[sample], shown, results.fit->weights,
                     sample);
}

Figure newSampleFigure(const Document& document, const Prediction& prediction, Index sample) {
  const MatrixFacts& known = document.results.front().facts.matrix;
  std::vector<Tiles::Tile> shown;
  if (prediction.nearest[sample] >= 0 && known.hasCells())
    shown.push_back({"Nearest", known.data->cellsOf(prediction.nearest[sample]), "Nearest"});
  shown.push_back({"New sample", prediction.samples->cellsOf(sample), "New"});
  return figureOfSum(document, "new-sample", prediction.samples->samples[sample], shown,
                     prediction.folded.weights, sample);
}

Figure weightsFigure(const Document& document) {
  constexpr Index kMostColumns = 1000;
  constexpr Index kMostNamed = 48;
  const PartsResults results(document.study, document.results.front());
  if (!results.fit) return {};
  const DataMatrix& matrix = *results.matrix;
  Matrix shares = results.fit->weights;
  for (Index sample = 0; sample < shares.rows(); ++sample) {
    const std::span row(shares.row(sample), shares.columns());
    const float total = std::reduce(row.begin(), row.end());
    for (float& weight : row) weight = total > 0 ? weight / total : 0;
  }
  // Neighbours of one label share a column where there are more samples than a picture can show.
  const Index stride = (shares.rows() + kMostColumns - 1) / kMostColumns;
  std::vector<std::vector<Index>> columns;
  for (const Index sample : orderOfSamples(matrix.labels, shares)) {
    if (columns.empty() || std::ssize(columns.back()) == stride ||
        matrix.labels.value(columns.back().front()) != matrix.labels.value(sample))
      columns.emplace_back();
    columns.back().push_back(sample);
  }
  HeatMap map{{}, {}, "Share of the sample", std::vector<double>(columns.size() * shares.columns())};
  for (int part = 1; part <= shares.columns(); ++part) map.rowLabels << QString::number(part);
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const std::vector<Index>& samples = columns[column];
    map.columnLabels << matrix.samples[samples.front()] +
                            (samples.size() > 1 ? QString(" and %1 more").arg(samples.size() - 1)
                                                : QString());
    if (!matrix.labels.isEmpty()) {
      extendRuns(map.groups, matrix.labels[samples.front()]);
    } else if (shares.rows() > kMostNamed) {
      extendRuns(map.groups, QString::number(heaviestOf(shares, samples.front()) + 1));
    }
    for (const Index sample : samples) {
      for (int part = 0; part < shares.columns(); ++part)
        map.values[part * columns.size() + column] +=
            shares(sample, part) / static_cast<double>(samples.size());
    }
  }
  const QString caption =
      "Each sample's weights, as shares of their sum." +
      (stride > 1 ? QString(" A column is the mean of up to %1 neighbouring samples.").arg(stride)
                  : QString());
  return {.name = "weights",
          .title = "The weights of all samples",
          .subtitle = partsConditions(document),
          .caption = caption,
          .x = {.title = matrix.labels.isEmpty() ? "Samples, by heaviest part"
                                                 : "Samples, by label and heaviest part"},
          .y = {.title = "Part"},
          .heatMap = std::move(map)};
}

}  // namespace asnmf
