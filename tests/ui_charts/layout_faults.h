#pragma once

#include "ui/charts/figure_file.h"

namespace asnmf::test {

inline QString textOf(const FigureLayout& layout) {
  QStringList lines;
  for (const Label& label : layout.labels) lines << label.text.lines();
  return lines.join(' ');
}

// One line for each text that is cut off, overlaps another or is missing on paper.
inline QString layoutFaults(const Figure& figure, const ExportStyle& style) {
  const FigureDrawing drawing = printedFigure(figure, style);
  const QRectF page({}, sizeInPoints(style) * kTextUnits / drawing.textSize());
  const std::vector<Label>& labels = drawing.layout().labels;
  QStringList faults;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const QString text = labels[i].text.lines().join(' ');
    if (!page.contains(labels[i].box)) faults << "cut off: " + text;
    for (std::size_t j = 0; j < i; ++j) {
      if (labels[i].box.adjusted(0.1, 0.1, -0.1, -0.1).intersects(labels[j].box))
        faults << "overlaps: " + text;
    }
  }
  QStringList wanted = figure.x.categories + QStringList{figure.stamp};
  if (style.headings) wanted << figure.title << figure.subtitle;
  wanted << figure.x.title << figure.y.title;
  for (const Series& series : figure.series) {
    if (series.inLegend) wanted << series.name;
    if (series.onRightAxis) wanted << figure.rightY.title;
  }
  if (figure.heatMap) wanted << figure.heatMap->rowLabels << figure.heatMap->columnLabels;
  if (const auto& plot = figure.dotPlot) {
    wanted << plot->filledMeans << plot->hollowMeans;
    for (const DotPlot::Row& row : plot->rows) wanted << row.label << row.note;
  }
  const QString shown = textOf(drawing.layout()).remove(' ');
  for (const QString& text : wanted) {
    if (!shown.contains(QString(text).remove(' ').remove('\n'))) faults << "missing: " + text;
  }
  for (QString& fault : faults)
    fault += QString(" (%1 × %2 mm, ").arg(style.widthMm).arg(style.heightMm) + figure.name + ')';
  return faults.join('\n');
}

// At 360 DPI and 10-point text, one unit of the layout is five pixels.
inline const ExportStyle kLarge{.widthMm = 203.2, .heightMm = 127, .dpi = 360, .fontPoints = 10};

// `place` is in the layout of an image that was drawn in kLarge.
inline QColor colourAt(const QImage& image, QPointF place) {
  return image.pixelColor((place * 5).toPoint());
}

// Null when there is none.
inline const Label* labelOf(const FigureLayout& layout, const QString& text) {
  const auto found = std::ranges::find(layout.labels, QStringList{text},
                                       [](const Label& label) { return label.text.lines(); });
  return found == layout.labels.end() ? nullptr : &*found;
}

}  // namespace asnmf::test
