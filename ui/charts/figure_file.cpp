#include "ui/charts/figure_file.h"

#include <QBuffer>
#include <QDir>
#include <QFileInfo>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

#include <algorithm>
#include <future>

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
void paintPage(QPaintDevice& device, const Sheet& sheet, const ExportStyle& style, const QRectF& target) {
  const PrintedSheet printed = printedSheet(sheet, style);
  QPainter painter;
  if (!painter.begin(&device)) throw Error("There is not enough memory to draw the figure at this size.");
  painter.fillRect(target, Qt::white);
  painter.translate(target.topLeft());
  painter.scale(target.width() / sizeInPoints(style).width(), target.height() / sizeInPoints(style).height());
  printed.paint(painter);
}

QByteArray toPng(const QImage& image) {
  QBuffer buffer;
  if (!image.save(&buffer, "PNG")) throw Error("The figure could not be encoded as PNG.");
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

Figure forPaper(Figure figure, const ExportStyle& style) {
  if (!style.headings || figure.title.trimmed().isEmpty()) figure.title = figure.subtitle = QString();
  return style.valueLabels ? withBarValues(std::move(figure)) : figure;
}

FigureDrawing drawingOnPaper(const Figure& figure, const ExportStyle& style, double smallestPoints) {
  return {stampedIfStale(forPaper(figure, style)),
          paperTheme(style),
          {.size = sizeInPoints(style),
           .textSize = style.fontPoints,
           .smallestTextSize = smallestPoints,
           .margin = style.fontPoints * 0.4}};
}

// All in one size of type, the largest at which each fits.
std::vector<PrintedSheet::Part> panelsIn(const QRectF& area, const std::vector<Figure>& panels,
                                         const ExportStyle& style, double points) {
  const double gap = 2 * style.fontPoints;
  const QSizeF size((area.width() + gap) / static_cast<double>(panels.size()) - gap, area.height());
  std::vector<PrintedSheet::Part> parts;
  for (QPointF corner = area.topLeft(); const Figure& panel : panels) {
    FigureDrawing drawing(forPaper(panel, style), paperTheme(style),
                          {.size = size, .textSize = points, .smallestTextSize = kLeastFontPoints});
    if (!drawing.fits()) throw Error(QString("The slide is too small for the figure %1.").arg(panel.name));
    if (drawing.textSize() < points - 0.01) return panelsIn(area, panels, style, drawing.textSize());
    parts.push_back({corner, std::move(drawing)});
    corner.rx() += size.width() + gap;
  }
  return parts;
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

PrintedSheet printedSheet(const Sheet& sheet, const ExportStyle& style) {
  if (sheet.panels.empty()) return {{{{}, printedFigure(sheet.figure, style)}}};
  checkExportStyle(style);
  FigureDrawing frame(forPaper(sheet.figure, style), paperTheme(style),
                      {.size = sizeInPoints(style),
                       .textSize = 1.2 * style.fontPoints,
                       .smallestTextSize = kLeastFontPoints,
                       .margin = 2 * style.fontPoints,
                       .isFrame = true});
  const double scale = frame.textSize() / kTextUnits;
  const QRectF area = QTransform::fromScale(scale, scale).mapRect(frame.layout().plot);
  PrintedSheet printed{panelsIn(area, sheet.panels, style, std::min(frame.textSize(), style.fontPoints))};
  printed.parts.push_back({{}, std::move(frame)});
  return printed;
}

void PrintedSheet::paint(QPainter& painter) const {
  for (const auto& [corner, drawing] : parts) {
    painter.translate(corner);
    drawing.paint(painter);
    painter.translate(-corner);
  }
}

double fittingHeightMm(const Figure& figure, const ExportStyle& style) {
  for (ExportStyle taller = style; taller.heightMm <= kPageHeightMm; taller.heightMm += 5) {
    if (drawingOnPaper(figure, taller, style.fontPoints).layout().fit == FigureLayout::Fit::Good)
      return taller.heightMm;
  }
  return style.heightMm;
}

QImage toImage(const Sheet& sheet, const ExportStyle& style) {
  checkExportStyle(style);
  QImage image(sizeInPixels(style), QImage::Format_RGB32);
  paintPage(image, sheet, style, image.rect());
  image.setDotsPerMeterX(qRound(style.dpi * 1000 / kMmPerInch));
  image.setDotsPerMeterY(image.dotsPerMeterX());
  return image;
}

QByteArray toSvg(const Sheet& sheet, const ExportStyle& style) {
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
  paintPage(generator, sheet, style, page);

  QByteArray svg = buffer.data();
  const QByteArray family = "font-family=\"" + paperTheme(style).family.toUtf8();
  return svg.replace(family + '"', family + ", Verdana, sans-serif\"")
      .replace("<title>untitled<",
               "<title>" + printableText(sheet.figure.title).toHtmlEscaped().toUtf8() + '<');
}

QByteArray toPdf(const Sheet& sheet, const ExportStyle& style) {
  checkExportStyle(style);
  const QSizeF points = sizeInPoints(style);
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter writer(&buffer);
  writer.setResolution(kPointsPerInch);
  writer.setPageSize(QPageSize(points.toSize(), {}, QPageSize::ExactMatch));
  writer.setPageMargins({});
  writer.setTitle(sheet.figure.title);
  writer.setCreator(QString("asnmf ") + programVersion());
  // A PDF's origin is its bottom left corner, which stays put when the page gets its exact size.
  paintPage(writer, sheet, style, QRectF({0, points.toSize().height() - points.height()}, points));
  QByteArray pdf = buffer.data();
  setMediaBox(pdf, points);
  return pdf;
}

QStringList figureFileNames(const Sheet& sheet) {
  QStringList names{".png", ".svg", ".pdf"};
  if (sheet.panels.empty())
    names << ".csv"
          << ".tex";
  for (QString& name : names) name.prepend(fileStem(sheet.figure.name));
  return names;
}

void writeFigure(const Sheet& sheet, const ExportStyle& style, const QString& path) {
  const QString suffix = QFileInfo(path).suffix().toLower();
  if (suffix == "png") return writeFileAtomically(path, toPng(toImage(sheet, style)));
  if (suffix == "svg") return writeFileAtomically(path, toSvg(sheet, style));
  if (suffix == "pdf") return writeFileAtomically(path, toPdf(sheet, style));
  if (suffix == "csv") return writeFileAtomically(path, toCsv(sheet.figure));
  if (suffix == "tex")
    return writeFileAtomically(path, toLatex(sheet.figure, style, QFileInfo(path).completeBaseName()));
  throw Error(
      QString("Cannot write %1: a figure's file name must end in .png, .svg, .pdf, .csv or .tex.").arg(path));
}

QStringList writeFigureFiles(const Sheet& sheet, const ExportStyle& style, const QString& folder) {
  createFolder(folder);
  QStringList paths;
  for (const QString& name : figureFileNames(sheet)) paths << QDir(folder).filePath(name);
  // Encoding the PNG takes as long as drawing the rest.
  std::future<QByteArray> png = std::async(toPng, toImage(sheet, style));
  for (const QString& path : paths.mid(1)) writeFigure(sheet, style, path);
  writeFileAtomically(paths.first(), png.get());
  return paths;
}

}  // namespace asnmf
