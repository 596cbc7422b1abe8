#include "ui/charts/series_chart.h"

#include <QBarSeries>
#include <QBarSet>
#include <QChart>
#include <QCoreApplication>
#include <QGraphicsScene>
#include <QLineSeries>
#include <QPainter>
#include <QStackedBarSeries>
#include <QThread>
#include <QValueAxis>

#include <algorithm>
#include <utility>

#include "core/figures/figure_data.h"

namespace asnmf {
namespace {

// Qt Charts gets no text, which it would read as HTML and shorten, and no raw values, since one zero erases a
// line from its logarithmic axis. It gets the layout's places: x in categories, and y as height above the
// baseline.
class SeriesChart {
 public:
  SeriesChart(const Figure& figure, const FigureLayout& layout, const Symbols& symbols)
      : figure_(figure), layout_(layout), symbols_(symbols) {
    scene_.setItemIndexMethod(QGraphicsScene::NoIndex);
    scene_.addItem(chart_);
    chart_->setBackgroundVisible(false);
    chart_->legend()->hide();
    for (QValueAxis* axis : {x_, y_}) axis->setVisible(false);
    chart_->addAxis(x_, Qt::AlignBottom);
    chart_->addAxis(y_, Qt::AlignLeft);
    addBars();
    for (qsizetype series = 0; series < std::ssize(figure.series); ++series) {
      if (figure.series[series].kind == Series::Kind::Line) addLine(series);
    }
  }

  void draw(QPainter& painter) {
    const QRectF area = layout_.plot.adjusted(-2, -2, 2, 2);  // A line along an edge keeps its full width.
    x_->setRange(valueAt(area.topLeft()).x(), valueAt(area.bottomRight()).x());
    y_->setRange(valueAt(area.bottomRight()).y(), valueAt(area.topLeft()).y());
    chart_->setPlotArea(area);
    scene_.render(&painter, area, area);
  }

 private:
  QPointF valueAt(QPointF place) const {
    const double slot = layout_.plot.width() / std::max<qsizetype>(figure_.x.categories.size(), 1);
    return {(place.x() - layout_.plot.left()) / slot - 0.5, layout_.baseline - place.y()};
  }

  void attach(QAbstractSeries* series) {
    chart_->addSeries(series);
    series->attachAxis(x_);
    series->attachAxis(y_);
  }

  QBarSet* barSet(qsizetype series) const {
    QList<qreal> heights(figure_.x.categories.size(), 0);
    QList<int> stale;
    for (const Mark& mark : layout_.marks[series]) {
      heights[qRound(mark.point.x)] = valueAt(mark.at).y();
      if (mark.point.stale) stale << qRound(mark.point.x);
    }
    auto* set = new QBarSet({});
    set->append(heights);
    set->setPen(QPen(Qt::NoPen));
    set->setBrush(symbols_.barFill(series, false));
    set->setSelectedColor(symbols_.barFill(series, true));  // The one way to colour single bars.
    set->selectBars(stale);
    return set;
  }

  void addBars() {
    if (figure_.x.categories.isEmpty()) return;
    QList<QBarSet*> sets;
    for (qsizetype series = 0; series < std::ssize(figure_.series); ++series) {
      if (isBars(figure_.series[series])) sets << barSet(series);
    }
    if (sets.isEmpty()) return;
    // A stack of one bar and some of no height is a centred bar.
    auto* bars =
        layout_.barsAreGrouped ? static_cast<QAbstractBarSeries*>(new QBarSeries) : new QStackedBarSeries;
    bars->setBarWidth(layout_.barGroupWidth);
    bars->append(sets);
    attach(bars);
  }

  // A series has one pen, so each unbroken stretch of fresh or of stale segments is a series.
  void addLine(qsizetype series) {
    const std::vector<Mark>& marks = layout_.marks[series];
    const auto isStale = [&](std::size_t end) {
      return marks[end - 1].point.stale || marks[end].point.stale;
    };
    QList<QPointF> points;
    for (std::size_t end = 1; end < marks.size(); ++end) {
      if (marks[end].afterGap) continue;
      if (points.isEmpty()) points << valueAt(marks[end - 1].at);
      points << valueAt(marks[end].at);
      if (end + 1 < marks.size() && !marks[end + 1].afterGap && isStale(end + 1) == isStale(end)) continue;
      auto* line = new QLineSeries;
      line->setPen(symbols_.linePen(series, isStale(end)));
      line->replace(std::exchange(points, {}));
      attach(line);
    }
  }

  const Figure& figure_;
  const FigureLayout& layout_;
  const Symbols& symbols_;
  QGraphicsScene scene_;  // Owns the chart, which owns its axes and series.
  QChart* chart_ = new QChart;
  QValueAxis* x_ = new QValueAxis;
  QValueAxis* y_ = new QValueAxis;
};

}  // namespace

void drawBarsAndLines(QPainter& painter, const Figure& figure, const FigureLayout& layout,
                      const Symbols& symbols) {
  // A scene belongs on the GUI thread. Everything else of a figure can be drawn on any.
  const bool isOnGuiThread = QThread::currentThread() == qApp->thread();
  QMetaObject::invokeMethod(
      qApp, [&] { SeriesChart(figure, layout, symbols).draw(painter); },
      isOnGuiThread ? Qt::DirectConnection : Qt::BlockingQueuedConnection);
}

}  // namespace asnmf
