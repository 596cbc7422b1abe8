#include "core/io/matrices/images.h"

#include <QRegularExpression>
#include <QtEndian>

#include <cmath>

#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/io/formats/image_files.h"
#include "core/io/formats/table_parts.h"

namespace asnmf {
namespace {

// Qt would cut the pixels of a PGM or PPM file to 8 bits, so it does not get the deeper ones.
GreyImage decodeAtFullDepth(const QByteArray& content, const ImageDecoder& decode) {
  static const QRegularExpression form(R"(^P([2356])((?:\s|#.*\n)+)(\d{1,9})(?2)(\d{1,9})(?2)(\d{1,5})\s)");
  const QRegularExpressionMatch header = form.match(QString::fromLatin1(content.left(4096)));
  const double largest = header.captured(5).toInt();
  if (largest <= 255) return decode(content);
  if (header.captured(1) != "5")
    throw Error("Its 16 bits can be read only from a binary PGM, a PNG or a TIFF.");
  GreyImage image{{header.captured(3).toInt(), header.captured(4).toInt()}, {}, 65535};
  const qsizetype end = header.capturedEnd() + qsizetype{2} * image.size.width() * image.size.height();
  if (image.size.isEmpty() || end > content.size()) throw Error("It is cut short.");
  for (qsizetype at = header.capturedEnd(); at < end; at += 2)
    image.pixels.push_back(
        static_cast<float>(image.white / largest * qFromBigEndian<quint16>(content.data() + at)));
  return image;
}

}  // namespace

Grid readImages(const QString& path, const ImageDecoder& decode, const Progress& progress) {
  // A pixel as it is decoded, and as a cell with its index by sample and by feature.
  constexpr double kBytesPerPixel = 20;
  QMap<QString, GreyImage> images;
  QMap<std::pair<int, int>, int> sizeCounts;
  double pixels = 0;
  int others = 0;
  forEachFile(path, progress, [&](const StoredFile& file) {
    if (isClutter(file.name)) return true;
    if (!isImageName(file.name)) {
      ++others;
      return true;
    }
    try {
      GreyImage& image = images[file.name];
      image = decodeAtFullDepth(file.read(), decode);
      ++sizeCounts[{image.size.width(), image.size.height()}];
      pixels += static_cast<double>(image.pixels.size());
    } catch (const Error& error) {
      throw Error(QString("Cannot read the image %1. %2").arg(file.name, error.message()));
    }
    if (pixels * kBytesPerPixel > usableMemory())
      throw Error(QString("The images of %1 need more than the %2 of memory that are there. Scale them down.")
                      .arg(Input{path}.label(), formatBytes(usableMemory())));
    return true;
  });
  if (images.isEmpty()) throw Error(QString("%1 holds no image.").arg(Input{path}.label()));

  const QStringList names = inOrderOfNumbers(images.keys());
  const auto usual = std::max_element(sizeCounts.begin(), sizeCounts.end());
  const float white = std::ranges::max_element(images, {}, &GreyImage::white)->white;
  // The folders that hold all of them say nothing about any one.
  QString common = names.first().left(names.first().lastIndexOf('/') + 1);
  while (!std::ranges::all_of(names, [&](const QString& name) { return name.startsWith(common); }))
    common.truncate(common.chopped(1).lastIndexOf('/') + 1);

  Grid grid;
  DataMatrix& matrix = grid.byRow;
  matrix.shape = {usual.key().first, usual.key().second};
  for (int row = 0; row < matrix.shape.height(); ++row) {
    for (int column = 0; column < matrix.shape.width(); ++column)
      matrix.features << QString("pixel_%1_%2").arg(row).arg(column);
  }
  int coloured = 0;
  for (const QString& name : names) {
    progress.check();
    GreyImage image = images.take(name);
    if (image.size != matrix.shape) {
      throw Error(
          QString("%1 has %2 pixels, against %3 in %4. All must have one size.")
              .arg(name, sizeText(image.size), sizeText(matrix.shape), formatCount(*usual, "other image")));
    }
    for (float& pixel : image.pixels) pixel *= white / image.white;
    coloured += image.hadColour ? 1 : 0;
    matrix.appendSample(image.pixels);
    matrix.samples << name.mid(common.size());
    matrix.labels << matrix.samples.last().section('/', -2, -2);
  }
  grid.labelSource = "their folders";
  if (coloured > 0) grid.notes << QString("Turned %1 into grey.").arg(formatCount(coloured, "colour image"));
  if (others > 0) grid.notes << QString("Left out %1 of other kinds.").arg(formatCount(others, "file"));
  return grid;
}

QSize shapeOfPixels(const QStringList& features) {
  static const QRegularExpression pixel(R"((?i)^(?:pixel|pix|px)[ _.]?(\d{1,9})(?:[ _.](\d{1,9}))?$)");
  const QRegularExpressionMatch first = pixel.match(features.first());
  const bool hasRows = first.hasCaptured(2);
  const auto count = static_cast<int>(features.size());
  const int base = first.captured(1).toInt();
  const int width = hasRows ? pixel.match(features.last()).captured(2).toInt() - base + 1
                            : static_cast<int>(std::lround(std::sqrt(count)));
  if (width < 2 || (hasRows ? count % width != 0 : width * width != count)) return {};
  for (int index = 0; index < count; ++index) {
    const QRegularExpressionMatch name = pixel.match(features[index]);
    const qint64 number = name.captured(1).toInt() - base;
    if (!name.hasMatch() || (hasRows ? number * width + name.captured(2).toInt() - base : number) != index)
      return {};
  }
  return {width, count / width};
}

QString sizeText(QSize shape) {
  return QString("%1 × %2").arg(shape.width()).arg(shape.height());
}

}  // namespace asnmf
