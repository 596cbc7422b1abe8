#include "ui/export/export_dialog.h"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QMimeData>
#include <QPainter>
#include <QTabWidget>

#include <memory>

#include "core/base/error.h"
#include "core/base/file_stem.h"
#include "core/base/text.h"
#include "core/figures/figure_data.h"
#include "core/report/common/figure_edits.h"
#include "ui/charts/figure_file.h"
#include "ui/charts/font_families.h"
#include "ui/export/draft_forms.h"
#include "ui/export/export_preferences.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"

namespace asnmf {
namespace {

bool isCramped(const FigureDrawing& drawing, const ExportStyle& style) {
  return drawing.textSize() < style.fontPoints - 0.01;
}

QStringList remarksOn(const FigureDraft& draft, const FigureDrawing& drawing) {
  ExportStyle style = draft.edits().style;
  const QSize pixels = sizeInPixels(style);
  QStringList notes{
      QString("PNG: %1 × %2 pixels.").arg(formatCount(pixels.width()), formatCount(pixels.height()))};
  notes << fallBackToUsualFont(style);
  if (isCramped(drawing, style))
    notes << QString("Text is reduced to %1 pt so that everything fits.").arg(drawing.textSize(), 0, 'f', 1);
  if (drawing.layout().fit == FigureLayout::Fit::LabelsLeftOut)
    notes << "Some names have no room at this size.";
  if (drawing.layout().valuesLeftOut) notes << "The bars have no room for their values at this size.";
  if (const QString title = draft.figure().title; title != draft.original().title && !title.isEmpty())
    notes << "The title is your own, and does not follow the settings.";
  if (!draft.original().stamp.isEmpty())
    notes << "The highlighted warning is exported with the figure while it applies.";
  notes.removeAll(QString());
  return notes;
}

}  // namespace

// A sheet of paper with a printed figure on it, scaled to the widget.
class ExportDialog::Preview : public QWidget {
 public:
  QSizeF points;
  std::optional<FigureDrawing> drawing;  // Without one the sheet is blank.

  QSize sizeHint() const override { return {640, 420}; }
  QSize minimumSizeHint() const override { return {320, 220}; }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.fillRect(rect(), blend(palette().color(QPalette::Window), Qt::gray, 0.5));
    QRect sheet({}, points.scaled(size().shrunkBy({14, 14, 14, 14}), Qt::KeepAspectRatio).toSize());
    sheet.moveCenter(rect().center());
    painter.fillRect(sheet.translated(2, 2), QColor(0, 0, 0, 50));
    painter.fillRect(sheet, Qt::white);
    if (!drawing) return;
    painter.translate(sheet.topLeft());
    painter.scale(sheet.width() / points.width(), sheet.width() / points.width());
    drawing->paint(painter);
  }
};

ExportDialog::ExportDialog(const Figure& figure, QWidget* parent)
    : QDialog(parent),
      draft_(figure),
      preview_(described(new Preview, "Preview", "The figure as it will be saved, scaled to fit here")),
      fitHeight_(actionButton("F&it height",
                              "Make the figure tall enough for all of its text at this font size",
                              [this] {
                                draft_.edit([&](View& view) {
                                  view.style.heightMm = fittingHeightMm(draft_.figure(), draft_.style());
                                });
                              })),
      status_(plainLabel()) {
  setWindowTitle("Export figure");
  preview_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  status_->setAlignment(Qt::AlignTop);
  status_->setAccessibleName("Export status");
  status_->setMinimumHeight(2 * fontMetrics().lineSpacing());  // The preview then holds still.

  auto* tabs = new QTabWidget;
  tabs->setAccessibleName("Figure settings");
  tabs->setTabBarAutoHide(true);
  tabs->addTab(createStyleForm(draft_, fitHeight_), "Pa&ge");
  if (!modelsOf(figure).isEmpty()) tabs->addTab(createModelsForm(draft_), "&Models");
  setLayout(
      inColumn({createTitlesForm(draft_), {inRow({{preview_, 1}, tabs}), 1}, status_, createButtons()}));

  draft_.follow(this, [this] { refresh(); });
  resize(sizeHint());  // Qt would limit it to two thirds of the screen, at the preview's expense.
}

void ExportDialog::done(int result) {
  if (result == Accepted) exported_ = draft_.edits();
  if (exported_) ExportPreferences::instance().choose(*exported_);
  QDialog::done(result);
}

QLayout* ExportDialog::createButtons() {
  QWidget* picture = actionButton("&Copy", "Put the figure on the clipboard", [this] {
    guarded(this, [this] {
      copyFigure(draft_.figure(), draft_.style());
      announceExport("Copied to the clipboard.");
    });
  });
  QWidget* caption =
      actionButton("Copy capti&on", "Put a caption that says what the figure shows on the clipboard", [this] {
        QGuiApplication::clipboard()->setText(captionOf(draft_.figure()));
        status_->setText("Copied the caption.");
      });
  QWidget* numbers = actionButton("Save &numbers…", "Save the values behind the figure as CSV",
                                  [this] { save("CSV", ".csv"); });
  QWidget* png = actionButton("Save &PNG…", "Save a bitmap, for slides and web pages",
                              [this] { save("PNG image", ".png"); });
  QWidget* svg = actionButton("Save S&VG…", "Save vectors with editable text, for drawing programs and Word",
                              [this] { save("SVG drawing", ".svg"); });
  QWidget* pdf = actionButton("Save P&DF…", "Save vectors with the font embedded, for LaTeX and print",
                              [this] { save("PDF document", ".pdf"); });
  QWidget* latex =
      actionButton("Save for &LaTeX…", "Save the PDF and a .tex file with its caption and label, to \\input",
                   [this] { saveForLatex(); });
  QWidget* cancel =
      actionButton("Cancel", "Close, and drop the edits made since the figure was last saved or copied",
                   [this] { reject(); });
  QWidget* keep = actionButton("Done", "Close, and keep these edits in the study", [this] { accept(); });
  needPicture_ = {picture, png, svg, pdf, latex};
  return inRow({picture, caption, numbers, png, svg, pdf, latex, Gap{12}, Gap{}, cancel, keep});
}

void ExportDialog::refresh() {
  const ExportStyle style = draft_.style();
  std::optional<FigureDrawing> drawing;
  try {
    drawing = printedFigure(draft_.figure(), style);
    status_->setText(remarksOn(draft_, *drawing).join(' '));
  } catch (const Error& error) {
    status_->setText(error.message());
  }
  fitHeight_->setEnabled(!drawing || isCramped(*drawing, style) ||
                         drawing->layout().fit != FigureLayout::Fit::Good);
  for (QWidget* button : needPicture_) button->setEnabled(drawing.has_value());
  preview_->points = sizeInPoints(style);
  preview_->drawing = std::move(drawing);
  preview_->update();
}

void ExportDialog::announceExport(const QString& message) {
  exported_ = draft_.edits();
  status_->setText(message);
}

void ExportDialog::save(const QString& format, const QString& suffix) {
  askSavePath(this, "Save figure", fileStem(draft_.original().name) + suffix, {format + " (*" + suffix + ")"},
              [this](const QString& path) {
                writeFigure(draft_.figure(), draft_.style(), path);
                announceExport("Saved " + QFileInfo(path).fileName() + ".");
              });
}

void ExportDialog::saveForLatex() {
  askSavePath(this, "Save figure for LaTeX", fileStem(draft_.original().name) + ".tex", {"LaTeX (*.tex)"},
              [this](const QString& tex) {
                confirmAndSave(this, tex.chopped(3) + "pdf", [this, tex](const QString& pdf) {
                  for (const QString& path : {pdf, tex}) writeFigure(draft_.figure(), draft_.style(), path);
                  announceExport(
                      QString("Saved %1 and %2.").arg(QFileInfo(tex).fileName(), QFileInfo(pdf).fileName()));
                });
              });
}

void copyFigure(const Figure& figure, const ExportStyle& style) {
  auto data = std::make_unique<QMimeData>();
  data->setImageData(toImage(figure, style));
  data->setData("image/svg+xml", toSvg(figure, style));
  QGuiApplication::clipboard()->setMimeData(data.release());
}

}  // namespace asnmf
