#include "ui/compare/chart_pair.h"

#include <QHBoxLayout>
#include <QLabel>

#include "ui/export/figure_view.h"
#include "ui/widgets/controls.h"

namespace asnmf {

ChartPair::ChartPair(FigureView* left, FigureView* right) : left_(left), right_(right), legend_(new QWidget) {
  legend_->setObjectName("shared-legend");
  legend_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  legend_->hide();
  auto* entries = new QHBoxLayout(legend_);
  entries->setContentsMargins({});
  entries->setSpacing(4);
  auto* charts = new QHBoxLayout;
  charts->setSpacing(6);
  for (FigureView* chart : {left, right}) charts->addWidget(chart, 1);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(2);
  layout->addLayout(charts, 1);
  layout->addWidget(legend_);
}

void ChartPair::followFigures() {
  QList<std::pair<QString, QString>> entries;
  for (const Series& series : left_->figure().series) {
    if (series.kind == Series::Kind::Bars) entries.append({series.name, series.colour});
  }
  if (std::exchange(entries_, entries) == entries) return;

  auto* row = static_cast<QHBoxLayout*>(legend_->layout());
  qDeleteAll(legend_->findChildren<QLabel*>());
  while (const QLayoutItem* space = row->takeAt(0)) delete space;
  row->addStretch();
  for (const auto& [name, colour] : entries) {
    auto* swatch = new QLabel;
    swatch->setPixmap(swatchOf(colour));
    QLabel* text = plainLabel(name);
    text->setWordWrap(false);
    for (QLabel* label : {swatch, text}) {
      row->addWidget(label);
      label->show();
    }
    row->addSpacing(8);
  }
  row->addStretch();
  chooseLegends();
}

void ChartPair::resizeEvent(QResizeEvent* /*event*/) {
  chooseLegends();
}

void ChartPair::chooseLegends() {
  constexpr int kRoomyLines = 25;
  const bool shares =
      height() < kRoomyLines * fontMetrics().height() && legend_->layout()->sizeHint().width() <= width();
  for (FigureView* chart : {left_, right_}) chart->setCompact(shares);
  legend_->setVisible(shares);
}

}  // namespace asnmf
