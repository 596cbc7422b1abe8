#include "ui/window/rank_curve.h"

#include <QMouseEvent>
#include <QToolTip>

#include "core/base/text.h"
#include "core/report/stability/rank_figures.h"
#include "core/stability/rank_sweep.h"
#include "ui/widgets/controls.h"

namespace asnmf {
namespace {

constexpr const char* kTracing = "rank curve";
constexpr int kPlotHeight = 44;
constexpr double kDotRadius = 3.5;

QString rungText(const ValidationCurve& curve, const Rung& rung) {
  return QString("%1 at rank %2: %3")
      .arg(validationLabel(curve.measure), formatCount(rung.rank), QString::number(rung.score, 'f', 4));
}

}  // namespace

RankCurve::RankCurve(Workspace& workspace, Placement placeOf)
    : workspace_(workspace),
      placeOf_(std::move(placeOf)),
      advice_(noteLabel()),
      take_(linkButton({}, "Trains the models at this rank.", [this] { takeBetterRank(); })),
      refresher_(new Refresher(this, [this] { refresh(); })) {
  setAccessibleName("Validation score by rank");
  setMouseTracking(true);
  advice_->setObjectName("rank-advice");
  take_->hide();
  advice_->setAlignment(Qt::AlignTop);
  // So that the sliders below stay put while it changes.
  advice_->setMinimumHeight(2 * advice_->fontMetrics().lineSpacing());
  layOut(this, inColumn({advice_, take_}, 0), {0, kPlotHeight + kTight, 0, 0});

  connect(&workspace.jobs(), &JobQueue::runningChanged, this, &RankCurve::giveWay);
  connect(&workspace, &Workspace::changed, this, &RankCurve::giveWay);
  // An edit that needs no training can still ask for another curve.
  connect(&workspace, &Workspace::studyChanged, this, [this] { background_.stopAll(); });
  connect(&workspace, &Workspace::datasetChanged, this, [this] {
    background_.stopAll();
    curve_ = nullptr;
  });
  refresher_->follow(workspace);
}

void RankCurve::giveWay() {
  setVisible(workspace_.study().hasBounds());
  if (isTracing() && !hasItsTurn()) background_.stopAll();
}

// It runs beside the later repeats, so that a low rank is known before they have all been waited for.
// Training that was stopped is not followed by more, and a fit that is timed must be alone.
bool RankCurve::hasItsTurn() const {
  if (!workspace_.dataset()) return false;
  const Study& study = workspace_.study();
  const DatasetResults& results = workspace_.results();
  if (!workspace_.isTraining()) {
    return workspace_.jobs().isIdle() &&
           results.countMissing(study, workspace_.view().dataset) <= std::ssize(results.failures);
  }
  return !study.timesFits && std::ranges::all_of(study.builtInModels(), [&](const QString& model) {
    return results.current(study.shownCell(model)) != nullptr;
  });
}

void RankCurve::refresh() {
  if (workspace_.isEmpty() || !workspace_.study().hasBounds()) return;
  const Study& study = workspace_.study();
  const CellResult* cell = workspace_.results().current(study.shownCell(study.boundedModel()));
  rank_ = !study.choosesRank() ? study.chartRank : cell != nullptr ? cell->resolution.rank : 0;
  if (failure_ && failure_->request != sweepRequest(study, workspace_.results().facts)) failure_.reset();
  const auto curve = curveOf(study, workspace_.results());
  isStale_ = !curve;
  if (curve || failure_) curve_ = curve;
  traceIfLacking(curve.get());
  showAdvice();
  update();
}

void RankCurve::traceIfLacking(const ValidationCurve* curve) {
  const Study& study = workspace_.study();
  const DatasetResults& results = workspace_.results();
  if ((curve != nullptr && curve->reach >= std::max(1, rank_)) || isTracing() || failure_ || !hasItsTurn() ||
      results.current(study.shownCell(study.boundedModel())) == nullptr)
    return;
  // The work hands `this` only to what it delivers, which never runs once the queue is gone.
  const auto trace = [this, study, dataset = workspace_.dataset(), before = results, rank = rank_,
                      &trainer = workspace_.trainer()](const JobQueue::Context& job) {
    DatasetResults own = before;
    traceCurve(study, *dataset, rank, own, trainer, job.progress.silent(), [&] {
      job.deliver([this, traced = own.store] {
        workspace_.remember(traced);
        refresher_->request();
      });
    });
  };
  background_.submit(kTracing, trace,
                     [this, request = sweepRequest(study, results.facts)](const std::exception_ptr& error) {
                       failure_ = Untraceable{request, messageOf(error)};
                       refresher_->request();
                     });
}

void RankCurve::showAdvice() {
  const RankAdvice advice = isStale_ || rank_ == 0 ? RankAdvice() : adviceOn(*curve_, rank_);
  advice_->setText(!advice.sentence.isEmpty() ? advice.sentence
                   : failure_                 ? failure_->message
                   : isTracing()              ? "Trying other ranks on validation data…"
                   : workspace_.dataset()     ? "AS-NMF's validation score by rank follows the first bars."
                                              : "AS-NMF's validation score by rank needs the data.");
  betterRank_ = advice.betterRank;
  take_->setText("Use rank " + formatCount(betterRank_));
  take_->setAccessibleName(take_->text());
  take_->setVisible(betterRank_ > 0 && !workspace_.study().choosesRank() && workspace_.hasAllData());
  QStringList values;
  for (const Rung& rung : isStale_ ? std::vector<Rung>() : curve_->rungs) values << rungText(*curve_, rung);
  setAccessibleDescription(values.join(". "));
}

void RankCurve::takeBetterRank() {
  guarded(this, [this] {
    workspace_.edit("taking rank " + formatCount(betterRank_),
                    [this](Study& study, View&) { study.showRank(betterRank_); });
  });
}

QPolygonF RankCurve::line() const {
  QPolygonF points;
  if (!curve_) return points;
  const auto [low, high] = std::ranges::minmax(curve_->rungs, {}, &Rung::score);
  // A gain that is too small to matter must look small.
  const double span = std::max({high.score - low.score, 10 * littleGain(curve_->measure) * high.score, 1e-9});
  const double top = (low.score + high.score + span) / 2;
  for (const Rung& rung : curve_->rungs)
    points << QPointF(placeOf_(rung.rank), kTight + (kPlotHeight - 2 * kTight) * (top - rung.score) / span);
  return points;
}

void RankCurve::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(
      QRectF(QPointF(placeOf_(1), kPlotHeight - 1), QPointF(placeOf_(kLargestAutoRank), kPlotHeight)),
      palette().mid());
  const QPolygonF points = line();
  if (points.isEmpty()) return;
  painter.setRenderHint(QPainter::Antialiasing);
  const QColor colour = palette().color(isStale_ ? QPalette::PlaceholderText : QPalette::Highlight);
  QColor tint = colour;
  tint.setAlphaF(0.15F);
  painter.setPen(Qt::NoPen);
  painter.setBrush(tint);
  painter.drawPolygon(QPolygonF(points)
                      << QPointF(points.back().x(), kPlotHeight) << QPointF(points.front().x(), kPlotHeight));
  painter.setPen(QPen(colour, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  painter.drawPolyline(points);
  if (isStale_) return;

  painter.setBrush(palette().base());
  if (hovered_ && *hovered_ < points.size()) painter.drawEllipse(points[*hovered_], kDotRadius, kDotRadius);
  if (rank_ == 0) return;
  // Beyond the curve the dot is hollow, and lies on the axis.
  QPointF dot(placeOf_(rank_), kPlotHeight - kTight);
  for (qsizetype end = 1; end < points.size(); ++end) {
    const QLineF part(points[end - 1], points[end]);
    if (dot.x() < part.x1() || dot.x() > part.x2()) continue;
    dot = part.pointAt((dot.x() - part.x1()) / std::max(part.dx(), 1e-9));
    painter.setBrush(colour);
  }
  painter.drawEllipse(dot, kDotRadius - 0.5, kDotRadius - 0.5);
}

bool RankCurve::event(QEvent* event) {
  if (event->type() == QEvent::MouseMove) hover(static_cast<QMouseEvent*>(event)->position());
  if (event->type() == QEvent::Leave) hover(std::nullopt);
  return QWidget::event(event);
}

void RankCurve::hover(std::optional<QPointF> position) {
  const QPolygonF points = isStale_ ? QPolygonF() : line();
  hovered_.reset();
  update();
  if (!position || position->y() > kPlotHeight || points.isEmpty()) return QToolTip::hideText();
  const auto distance = [&](const QPointF& point) { return std::abs(point.x() - position->x()); };
  hovered_ = std::ranges::min_element(points, {}, distance) - points.begin();
  QToolTip::showText(mapToGlobal(QPointF(points[*hovered_].x(), kPlotHeight)).toPoint(),
                     rungText(*curve_, curve_->rungs[*hovered_]), this);
}

}  // namespace asnmf
