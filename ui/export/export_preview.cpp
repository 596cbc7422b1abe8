#include "ui/export/export_preview.h"

#include <QPainter>

namespace asnmf {

ExportPreview::ExportPreview(QWidget* parent) : QWidget(parent) {
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  setAccessibleName("Preview");
  setToolTip("The figure as it will be saved, scaled to fit here");
}

void ExportPreview::setSheet(QSizeF points, std::optional<FigureDrawing> drawing) {
  points_ = points;
  drawing_ = std::move(drawing);
  update();
}

void ExportPreview::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), blend(palette().color(QPalette::Window), Qt::gray, 0.5));
  QRect sheet({}, points_.scaled(size().shrunkBy({14, 14, 14, 14}), Qt::KeepAspectRatio).toSize());
  sheet.moveCenter(rect().center());
  painter.fillRect(sheet.translated(2, 2), QColor(0, 0, 0, 50));
  painter.fillRect(sheet, Qt::white);
  if (!drawing_) return;
  painter.translate(sheet.topLeft());
  painter.scale(sheet.width() / points_.width(), sheet.width() / points_.width());
  drawing_->paint(painter);
}

}  // namespace asnmf
