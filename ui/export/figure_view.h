#pragma once

#include <QPixmap>
#include <QWidget>

#include <memory>

#include "core/figures/figure.h"

namespace asnmf {

class FigureDrawing;

// Shows a Figure on a card, in the colours of the palette, and lets the user copy it.
class FigureView : public QWidget {
  Q_OBJECT

 public:
  explicit FigureView(QWidget* parent = nullptr);
  ~FigureView() override;

  // Cheap: the figure is laid out when it is next painted. The view applies the user's edits itself,
  // since the export dialog needs the figure's own titles to go back to.
  void setFigure(const Figure& figure);
  const Figure& figure() const { return figure_; }

  // Shown below the title while the figure has no data.
  void setPlaceholder(const QString& text);

  // These three change it on screen only. With a hint in place of its subtitle, it labels its lines where
  // they are drawn, and leaves its stamp and the bars' legend to the page.
  void setHint(const QString& hint);
  void setSubtitle(const QString& subtitle);  // Empty for the figure's own.
  // The plot alone, for a card that holds more.
  void setBare(bool isBare);

  QSize sizeHint() const override { return {480, isBare_ ? 0 : 330}; }
  QSize minimumSizeHint() const override { return {260, isBare_ ? 0 : 200}; }

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  void invalidate();
  const FigureDrawing& drawing();
  void setHighlight(const QRectF& box);
  void copy();

  Figure figure_;
  QString placeholder_;
  QString hint_;
  QString subtitle_;
  bool isBare_ = false;
  std::unique_ptr<FigureDrawing> drawing_;  // These two are made on demand.
  QPixmap picture_;
  QRectF highlight_;
};

}  // namespace asnmf
