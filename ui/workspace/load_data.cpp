#include "ui/workspace/load_data.h"

#include <QBuffer>
#include <QImageReader>

#include "core/study_file/study_file.h"

namespace asnmf {

GreyImage decodeImage(const QByteArray& content) {
  QBuffer buffer;
  buffer.setData(content);
  QImageReader reader(&buffer);
  reader.setAutoTransform(true);
  const bool isStack = reader.imageCount() > 1;
  const QImage stored = reader.read();
  if (stored.isNull()) throw Error(reader.errorString() + '.');
  if (isStack) throw Error("It holds several images. Save each as a file of its own.");
  const bool isDeep = stored.depth() > 32 || stored.format() == QImage::Format_Grayscale16;
  const QImage image = stored.convertToFormat(QImage::Format_RGBA64);
  constexpr double kFull = 65535;
  GreyImage grey{image.size(), {}, isDeep ? 65535.0F : 255.0F};
  grey.pixels.reserve(static_cast<std::size_t>(image.width()) * image.height());
  for (int row = 0; row < image.height(); ++row) {
    for (const QRgba64 pixel :
         std::span(reinterpret_cast<const QRgba64*>(image.constScanLine(row)), image.width())) {
      // The luma of ITU-R BT.601, which leaves a grey as it is.
      const double luma = (299.0 * pixel.red() + 587.0 * pixel.green() + 114.0 * pixel.blue()) / 1000;
      const double opacity = pixel.alpha() / kFull;
      grey.pixels.push_back(
          static_cast<float>((opacity * luma + (1 - opacity) * kFull) * grey.white / kFull));
      grey.hadColour = grey.hadColour || pixel.red() != pixel.green() || pixel.green() != pixel.blue();
    }
  }
  return grey;
}

DatasetPtr loadData(const DataSource& source, const Progress& progress) {
  return source.isMatrix ? loadMatrix(source, decodeImage, progress) : loadDataset(source, progress);
}

DatasetPtr loadSavedData(const DataSource& source, std::uint64_t contentHash, const Progress& progress) {
  return source.isMatrix ? loadData(source, progress) : loadSavedDataset(source, contentHash, progress);
}

}  // namespace asnmf
