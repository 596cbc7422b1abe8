#include "ui/charts/figure_file.h"

#include <QBuffer>
#include <QDir>
#include <QFileInfo>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

#include <algorithm>

#include "core/base/error.h"
#include "core/base/file_stem.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/version.h"
#include "core/figures/figure_data.h"
#include "ui/charts/font_families.h"

namespace asnmf {
namespace {

constexpr double kMmPerInch = 25.4;
constexpr double kPointsPerInch = 72;
constexpr double kPageHeightMm = 250;
constexpr int kMostPixelsOnASide = 32'000;  // QPainter's coordinates end at 32,767.
constexpr std::int64_t kMostPixels = 100'000'000;

void checkRange(const QString& what, double value, double least, double most, const QString& unit) {
  if (value >= least && value <= most) return;
  throw Error(QString("A figure's %1 must be from %2 to %3 %4, not %5.")
                  .arg(what, formatExact(least), formatExact(most), unit, formatExact(value)));
}

// Maps the figure onto `target`, which is in the device's units.
void paintPage(QPaintDevice& device, const Figure& figure, const ExportStyle& style, const QRectF& target) {
  const FigureDrawing drawing = printedFigure(figure, style);
  QPainter painter;
  if (!painter.begin(&device)) throw Error("There is not enough memory to draw the figure at this size.");
  painter.fillRect(target, Qt::white);
  painter.translate(target.topLeft());
  painter.scale(target.width() / sizeInPoints(style).width(), target.height() / sizeInPoints(style).height());
  drawing.paint(painter);
}

QByteArray toPng(const Figure& figure, const ExportStyle& style) {
  QBuffer buffer;
  if (!toImage(figure, style).save(&buffer, "PNG")) throw Error("The figure could not be encoded as PNG.");
  return buffer.data();
}

// Qt rounds a page to whole points. The exact size replaces it in as many bytes, which keeps the file's index
// valid.
void setMediaBox(QByteArray& pdf, QSizeF points) {
  const QByteArray key = "/MediaBox [0 0 ";
  const QByteArray exact =
      QByteArray::number(points.width(), 'f', 3) + ' ' + QByteArray::number(points.height(), 'f', 3);
  const qsizetype found = pdf.indexOf(key);
  const qsizetype start = found + key.size();
  const qsizetype length = pdf.indexOf(']', start) - start;
  if (found >= 0 && exact.size() <= length) pdf.replace(start, length, exact.leftJustified(length));
}

ChartTheme paperTheme(const ExportStyle& style) {
  ChartTheme theme{.hatched = style.hatched};
  if (!style.fontFamily.isEmpty()) theme.family = style.fontFamily;
  return theme;
}

FigureDrawing drawingOnPaper(Figure figure, const ExportStyle& style, double smallestPoints) {
  if (!style.headings || figure.title.trimmed().isEmpty()) figure.title = figure.subtitle = QString();
  if (style.valueLabels) figure = withBarValues(std::move(figure));
  return {stampedIfStale(std::move(figure)),
          paperTheme(style),
          {.size = sizeInPoints(style),
           .textSize = style.fontPoints,
           .smallestTextSize = smallestPoints,
           .margin = style.fontPoints * 0.4}};
}

}  // namespace

void checkExportStyle(const ExportStyle& style) {
  checkRange("width", style.widthMm, kLeastFigureMm, kMostFigureMm, "mm");
  checkRange("height", style.heightMm, kLeastFigureMm, kMostFigureMm, "mm");
  checkRange("resolution", style.dpi, kLeastDpi, kMostDpi, "DPI");
  checkRange("font size", style.fontPoints, kLeastFontPoints, kMostFontPoints, "points");
  checkFontFamily(style.fontFamily);
  const QSize pixels = sizeInPixels(style);
  if (std::int64_t{pixels.width()} * pixels.height() > kMostPixels ||
      std::max(pixels.width(), pixels.height()) > kMostPixelsOnASide) {
    throw Error(QString("An image of %1 × %2 pixels is too large. Choose a smaller size or fewer DPI.")
                    .arg(formatCount(pixels.width()), formatCount(pixels.height())));
  }
}

QSizeF sizeInPoints(const ExportStyle& style) {
  return QSizeF(style.widthMm, style.heightMm) * (kPointsPerInch / kMmPerInch);
}

QSize sizeInPixels(const ExportStyle& style) {
  return (QSizeF(style.widthMm, style.heightMm) * (style.dpi / kMmPerInch)).toSize();
}

FigureDrawing printedFigure(const Figure& figure, const ExportStyle& style) {
  checkExportStyle(style);
  FigureDrawing drawing = drawingOnPaper(figure, style, kLeastFontPoints);
  if (drawing.fits()) return drawing;
  throw Error(
      QString("%1 × %2 mm is too small for the figure %3, even with %4-point text. Choose a larger size.")
          .arg(formatExact(style.widthMm), formatExact(style.heightMm), figure.name,
               formatExact(kLeastFontPoints)));
}

double fittingHeightMm(const Figure& figure, const ExportStyle& style) {
  for (ExportStyle taller = style; taller.heightMm <= kPageHeightMm; taller.heightMm += 5) {
    if (drawingOnPaper(figure, taller, style.fontPoints).layout().fit == FigureLayout::Fit::Good)
      return taller.heightMm;
  }
  return style.heightMm;
}

QImage toImage(const Figure& figure, const ExportStyle& style) {
  checkExportStyle(style);
  QImage image(sizeInPixels(style), QImage::Format_RGB32);
  paintPage(image, figure, style, image.rect());
  image.setDotsPerMeterX(qRound(style.dpi * 1000 / kMmPerInch));
  image.setDotsPerMeterY(image.dotsPerMeterX());
  return image;
}

QByteArray toSvg(const Figure& figure, const ExportStyle& style) {
  checkExportStyle(style);
  QBuffer buffer;
  QSvgGenerator generator;
  generator.setOutputDevice(&buffer);
  generator.setResolution(2540);  // The size is a whole number of dots, here hundredths of a millimetre.
  generator.setSize((QSizeF(style.widthMm, style.heightMm) * 100).toSize());
  const QRectF page({}, sizeInPoints(style));
  generator.setViewBox(page);
  generator.setTitle("untitled");  // Whether Qt escapes a title depends on its version.
  generator.setDescription(QString("Made with asnmf ") + programVersion());
  paintPage(generator, figure, style, page);

  QByteArray svg = buffer.data();
  const QByteArray family = "font-family=\"" + paperTheme(style).family.toUtf8();
  return svg.replace(family + '"', family + ", Verdana, sans-serif\"")
      .replace("<title>untitled<", "<title>" + printableText(figure.title).toHtmlEscaped().toUtf8() + '<');
}

QByteArray toPdf(const Figure& figure, const ExportStyle& style) {
  checkExportStyle(style);
  const QSizeF points = sizeInPoints(style);
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter writer(&buffer);
  writer.setResolution(kPointsPerInch);
  writer.setPageSize(QPageSize(points.toSize(), {}, QPageSize::ExactMatch));
  writer.setPageMargins({});
  writer.setTitle(figure.title);
  writer.setCreator(QString("asnmf ") + programVersion());
  // A PDF's origin is its bottom left corner, which stays put when the page gets its exact size.
  paintPage(writer, figure, style, QRectF({0, points.toSize().height() - points.height()}, points));
  QByteArray pdf = buffer.data();
  setMediaBox(pdf, points);
  return pdf;
}

void writeFigure(const Figure& figure, const ExportStyle& style, const QString& path) {
  const QString suffix = QFileInfo(path).suffix().toLower();
  if (suffix == "png") return writeFileAtomically(path, toPng(figure, style));
  if (suffix == "svg") return writeFileAtomically(path, toSvg(figure, style));
  if (suffix == "pdf") return writeFileAtomically(path, toPdf(figure, style));
  if (suffix == "csv") return writeFileAtomically(path, toCsv(figure));
  if (suffix == "tex")
    return writeFileAtomically(path, toLatex(figure, style, QFileInfo(path).completeBaseName()));
  throw Error(
      QString("Cannot write %1: a figure's file name must end in .png, .svg, .pdf, .csv or .tex.").arg(path));
}

QStringList writeFigureFiles(const Figure& figure, const ExportStyle& style, const QString& folder) {
  createFolder(folder);
  QStringList paths;
  for (const char* suffix : kFigureSuffixes) {
    paths << QDir(folder).filePath(fileStem(figure.name) + suffix);
    writeFigure(figure, style, paths.last());
  }
  return paths;
}

}  // namespace asnmf
