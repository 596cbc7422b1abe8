#include "ui/compare/chart_pair.h"

#include "core/figures/figure_data.h"
#include "ui/export/figure_view.h"
#include "ui/widgets/controls.h"

namespace asnmf {

ChartPair::ChartPair(FigureView* left, FigureView* right) : left_(left), right_(right), legend_(new QWidget) {
  legend_->setObjectName("shared-legend");
  legend_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  legend_->hide();
  layOut(legend_, inRow({}, 4));
  layOut(this, inColumn({{inRow({{left, 1}, {right, 1}}, 6), 1}, legend_}, 2));
}

void ChartPair::followFigures() {
  QList<std::pair<QString, QString>> entries;
  for (const Series& series : left_->figure().series) {
    if (isBars(series)) entries.append({series.name, series.colour});
  }
  if (std::exchange(entries_, entries) == entries) return;

  auto* row = static_cast<QBoxLayout*>(legend_->layout());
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
