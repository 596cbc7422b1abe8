#include "core/report/common/figure_edits.h"

#include <algorithm>

#include "core/figures/figure_data.h"

namespace asnmf {
namespace {

qsizetype placeInOrder(const QString& model, const View& view) {
  return view.order.contains(model) ? view.order.indexOf(model) : view.order.size();
}

// Series or rows of no model keep their places.
template <class Part>
void colourAndOrder(std::vector<Part>& parts, const View& view) {
  std::vector<Part> ofModels;
  for (Part& part : parts) {
    if (part.model.isEmpty()) continue;
    part.colour = view.colours.value(part.model, part.colour);
    ofModels.push_back(part);
  }
  std::ranges::stable_sort(ofModels, {}, [&](const Part& part) { return placeInOrder(part.model, view); });
  for (auto next = ofModels.begin(); Part & part : parts) {
    if (!part.model.isEmpty()) part = std::move(*next++);
  }
}

void retitle(const Figure& figure, Axis& axis, const QMap<QString, QString>& titles) {
  const QString key = axisTitleKey(figure, axis);
  if (!titles.contains(key)) return;
  axis.replacedTitle = axis.replacedTitle.value_or(axis.title);
  axis.title = titles[key];
}

}  // namespace

Figure edited(Figure figure, const View& view) {
  figure.title = view.titles.value(figure.name, figure.title);
  retitle(figure, figure.x, view.xTitles);
  retitle(figure, figure.y, view.yTitles);
  colourAndOrder(figure.series, view);
  View colours;
  colours.colours = view.colours;
  if (figure.dotPlot) colourAndOrder(figure.dotPlot->rows, figure.dotPlot->isRanking ? colours : view);
  return view.style.valueLabels ? withBarValues(std::move(figure)) : figure;
}

QString axisTitleKey(const Figure& figure, const Axis& axis) {
  return figure.name + '|' + axis.replacedTitle.value_or(axis.title);
}

QStringList modelsOf(const Figure& figure) {
  QStringList models;
  for (const Series& series : figure.series) models << series.model;
  if (figure.dotPlot) {
    for (const DotPlot::Row& row : figure.dotPlot->rows) models << row.model;
  }
  models.removeAll(QString());
  models.removeDuplicates();
  return models;
}

QStringList reordered(QStringList all, const QStringList& some) {
  all += some;
  all.removeDuplicates();
  for (auto next = some.begin(); QString & model : all) {
    if (some.contains(model)) model = *next++;
  }
  return all;
}

View withFigureEdits(View view, const View& edits) {
  view.style = edits.style;
  view.titles = edits.titles;
  view.xTitles = edits.xTitles;
  view.yTitles = edits.yTitles;
  view.colours = edits.colours;
  view.order = edits.order;
  return view;
}

}  // namespace asnmf
