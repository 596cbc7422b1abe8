#include "ui/export/figure_view.h"

#include <QAction>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>

#include "core/figures/figure_data.h"
#include "core/report/common/figure_edits.h"
#include "ui/charts/figure_drawing.h"
#include "ui/export/export_dialog.h"
#include "ui/export/export_preferences.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"

namespace asnmf {
namespace {

ChartTheme screenTheme(const QWidget& view) {
  return {view.palette().color(QPalette::Base), view.palette().color(QPalette::Text), view.font().family()};
}

Figure withHint(Figure figure, const QString& hint) {
  figure = withLabelledLines(std::move(figure));
  figure.subtitle = hint;
  figure.stamp.clear();
  for (Series& series : figure.series) series.inLegend = false;
  return figure;
}

}  // namespace

FigureView::FigureView(QWidget* parent) : QWidget(parent) {
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  setMouseTracking(true);
  setFocusPolicy(Qt::ClickFocus);
  setContextMenuPolicy(Qt::ActionsContextMenu);
  addAction("Copy", QKeySequence::Copy, this, &FigureView::copy)
      ->setShortcutContext(Qt::WidgetWithChildrenShortcut);
  connect(&ExportPreferences::instance(), &ExportPreferences::changed, this, &FigureView::invalidate);
  setFigure({});
}

FigureView::~FigureView() = default;

void FigureView::setFigure(const Figure& figure) {
  // A what-if drag leaves some as they are, and drawing those again would take much of a frame.
  if (drawing_ && figure == figure_) return;
  figure_ = figure;
  for (QAction* action : actions()) action->setEnabled(hasData(figure_));
  setAccessibleName(figure_.title.isEmpty() ? "Figure" : figure_.title);
  setAccessibleDescription((figure_.subtitle + ' ' + figure_.stamp).trimmed());
  invalidate();
}

void FigureView::setPlaceholder(const QString& text) {
  placeholder_ = text;
  invalidate();
}

void FigureView::setHint(const QString& hint) {
  if (std::exchange(hint_, hint) != hint) invalidate();
}

void FigureView::setSubtitle(const QString& subtitle) {
  if (std::exchange(subtitle_, subtitle) != subtitle) invalidate();
}

void FigureView::setBare(bool isBare) {
  isBare_ = isBare;
  invalidate();
}

void FigureView::copy() {
  const FigureDraft draft(figure_);
  guarded(this, [&] { copyFigure(draft.figure(), draft.style()); });
}

void FigureView::invalidate() {
  drawing_.reset();
  picture_ = {};
  highlight_ = {};
  update();
}

const FigureDrawing& FigureView::drawing() {
  if (!drawing_) {
    // A large figure is magnified a little, as on a slide.
    const double zoom = std::clamp(height() / (isBare_ ? 200.0 : 500.0), 1.0, isBare_ ? 1.15 : 1.25);
    const double textSize = zoom * QFontInfo(fontOf(isBare_ ? TextSize::Body : TextSize::Small)).pixelSize();
    const FigureDrawing::Options options{.size = size(),
                                         .textSize = textSize,
                                         .smallestTextSize = textSize * 0.7,
                                         .margin = isBare_ ? 1.0 : kPad - kTight,
                                         .placeholder = placeholder_};
    Figure shown = edited(figure_, ExportPreferences::instance().edits());
    if (shown.title.trimmed().isEmpty()) shown.title = figure_.title;  // A window has no caption.
    if (!subtitle_.isEmpty()) shown.subtitle = subtitle_;
    if (!hint_.isEmpty()) shown = withHint(std::move(shown), hint_);
    if (isBare_) shown.title = shown.subtitle = shown.stamp = {};
    drawing_ = std::make_unique<FigureDrawing>(std::move(shown), screenTheme(*this), options);
  }
  return *drawing_;
}

void FigureView::setHighlight(const QRectF& box) {
  if (box == highlight_) return;
  highlight_ = box;
  update();
}

bool FigureView::event(QEvent* event) {
  switch (event->type()) {
    case QEvent::Resize:
    case QEvent::FontChange:
    case QEvent::PaletteChange:
      invalidate();
      break;
    case QEvent::Leave:
      setHighlight({});
      break;
    case QEvent::ToolTip:
      // Values show on moving. Qt's delayed event would put a parent's tooltip in their place.
      return true;
    default:
      break;
  }
  return QWidget::event(event);
}

void FigureView::paintEvent(QPaintEvent* /*event*/) {
  const ChartTheme theme = screenTheme(*this);
  if (picture_.isNull() || picture_.devicePixelRatio() != devicePixelRatio()) {
    picture_ = QPixmap(size() * devicePixelRatio());
    picture_.setDevicePixelRatio(devicePixelRatio());
    picture_.fill(Qt::transparent);
    QPainter painter(&picture_);
    if (!isBare_) drawCard(painter, rect(), palette());
    drawing().paint(painter);
  }
  QPainter painter(this);
  painter.drawPixmap(0, 0, picture_);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(theme.text, 1.2));
  if (!highlight_.isNull()) painter.drawRoundedRect(highlight_, 1, 1);
}

void FigureView::mouseMoveEvent(QMouseEvent* event) {
  const auto spot = drawing().spotAt(event->position());
  setHighlight(spot ? spot->box : QRectF());
  QToolTip::showText(event->globalPosition().toPoint(), spot ? plainToolTip(spot->description) : QString(),
                     this);
}

}  // namespace asnmf
