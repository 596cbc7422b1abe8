#pragma once

#include <QByteArray>
#include <QImage>
#include <QStringList>

#include "core/figures/figure.h"
#include "ui/charts/figure_drawing.h"

namespace asnmf {

// Figures on paper: white, at a physical size. All of these need a QApplication, on any platform. Off its
// thread, they wait for its event loop. They throw Error for a style outside the limits below, in a font that
// is not installed, or too small for the figure.

inline constexpr double kLeastFigureMm = 30;
inline constexpr double kMostFigureMm = 1200;
inline constexpr int kLeastDpi = 50;
inline constexpr int kMostDpi = 2400;
inline constexpr double kLeastFontPoints = 4;
inline constexpr double kMostFontPoints = 72;

// One figure. With panels, which stand side by side in place of its plot, it gives them its headings and
// legend.
struct Sheet {
  Sheet(Figure whole, std::vector<Figure> parts = {}) : figure(std::move(whole)), panels(std::move(parts)) {}

  Figure figure;
  std::vector<Figure> panels;
};

// In points.
struct PrintedSheet {
  struct Part {
    QPointF corner;
    FigureDrawing drawing;
  };
  std::vector<Part> parts;

  void paint(QPainter& painter) const;
};

// In the format that the suffix names: png, svg, pdf, csv for the numbers, or tex for a figure environment
// that includes the PDF of the same name.
void writeFigure(const Sheet& sheet, const ExportStyle& style, const QString& path);
// One for each format, the PNG first. With panels there is no CSV and no LaTeX.
QStringList figureFileNames(const Sheet& sheet);
// Writes those, and returns the paths.
QStringList writeFigureFiles(const Sheet& sheet, const ExportStyle& style, const QString& folder);

// Lets a command refuse a style before it does any work.
void checkExportStyle(const ExportStyle& style);

QSizeF sizeInPoints(const ExportStyle& style);
QSize sizeInPixels(const ExportStyle& style);
// In points. Text is smaller than the style asks for when only that makes the figure fit. A figure without
// a title is meant for a caption, and loses its subtitle too, but never its stamp.
FigureDrawing printedFigure(const Figure& figure, const ExportStyle& style);
PrintedSheet printedSheet(const Sheet& sheet, const ExportStyle& style);
// The least height, from the style's up to a page's, that holds every name at the style's font size. The
// style's own if none does.
double fittingHeightMm(const Figure& figure, const ExportStyle& style);

QImage toImage(const Sheet& sheet, const ExportStyle& style);
QByteArray toSvg(const Sheet& sheet, const ExportStyle& style);
QByteArray toPdf(const Sheet& sheet, const ExportStyle& style);

}  // namespace asnmf
