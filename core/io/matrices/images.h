#pragma once

#include <QByteArray>
#include <QSize>

#include <functional>
#include <vector>

#include "core/io/matrices/grid.h"

namespace asnmf {

struct GreyImage {
  QSize size;
  std::vector<float> pixels;  // Row by row, from 0 for black to `white`.
  float white = 0;            // 255, or 65,535 for 16 bits.
  bool hadColour = false;
};

// Of a file's content. Throws Error with the cause. Qt Gui does the work, so `core` is given one.
using ImageDecoder = std::function<GreyImage(const QByteArray& content)>;

// A row for each image of a file, folder or archive, in the natural order of their names. The folders that
// they lie in are their labels.
Grid readImages(const QString& path, const ImageDecoder& decode, const Progress& progress);

// Of features that are named as the pixels of an image, in order; or else invalid.
QSize shapeOfPixels(const QStringList& features);
QString sizeText(QSize shape);  // 92 × 112

}  // namespace asnmf
