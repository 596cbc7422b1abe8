#include "core/data/synthetic_images.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/base/random.h"

namespace asnmf {
namespace {

constexpr int kDrawingSide = 40;

// Of an ellipse, in pixels from the image's centre and in degrees clockwise. It is also drawn mirrored.
struct DrawnArc {
  double x, y, radiusX, radiusY, from, to;
};

std::vector<float> drawingOf(std::initializer_list<DrawnArc> arcs) {
  constexpr int kDabs = 80;
  constexpr double kPenRadius = 1.3;
  std::vector<float> ink(kDrawingSide * kDrawingSide);
  for (const DrawnArc& arc : arcs) {
    for (int dab = 0; dab <= kDabs; ++dab) {
      const double angle = std::lerp(arc.from, arc.to, 1.0 * dab / kDabs) * std::numbers::pi / 180;
      const double x = arc.x + arc.radiusX * std::cos(angle);
      const double y = arc.y + arc.radiusY * std::sin(angle);
      for (int pixel = 0; pixel < std::ssize(ink); ++pixel) {
        const auto [row, column] = std::div(pixel, kDrawingSide);
        const double across = std::abs(column + 0.5 - kDrawingSide / 2.0) - x;
        const double down = row + 0.5 - kDrawingSide / 2.0 - y;
        ink[pixel] = std::clamp<float>(kPenRadius - std::sqrt(across * across + down * down), ink[pixel], 1);
      }
    }
  }
  return ink;
}

}  // namespace

DataMatrixPtr syntheticImages() {
  constexpr int kImagesEach = 20;
  constexpr double kChanceOfAnyKind = 0.1;
  constexpr DrawnArc kHead{0, 3, 13, 11.5, -90, 90};
  const std::array parts{drawingOf({kHead, {10, -8, 4.5, 4.5, -185, 60}}),                      // Bear.
                         drawingOf({kHead, {5.5, -8, 3, 10.5, -180, 0}}),                       // Rabbit.
                         drawingOf({kHead, {3, -16, 9, 7.5, 0, 90}, {12, -9, 0, 7, -90, 90}}),  // Cat.
                         drawingOf({{5, 0, 0.8, 0.8, 0, 360}}),                                 // Open eyes.
                         drawingOf({{5.5, 0, 3.6, 3.6, 0, 360}, {0, 0, 2, 0, 0, 90}}),          // Glasses.
                         drawingOf({{5.5, 1, 2.5, 2.5, -180, 0}}),                            // Closed eyes.
                         drawingOf({{0, 6, 6, 5, 10, 90}}),                                   // Smile.
                         drawingOf({{0, 9, 2, 2.5, -90, 90}}),                                // Open mouth.
                         drawingOf({{2.3, 6, 2.3, 2, 0, 180}}),                               // Muzzle.
                         drawingOf({{14, 4.5, 4.5, 0, 0, 180}, {9, 11.5, 10, 4, -90, -25}}),  // Whiskers.
                         drawingOf({{3.5, 17, 3.2, 1.7, 0, 360}}),                            // Bow tie.
                         drawingOf({{14.5, 2, 2.5, 4, -90, 90}, {14.5, 2, 1, 3, -90, 90}})};  // Earphones.
  const QStringList names{"Ada", "Bo", "Cleo", "Dot", "Eli", "Fay", "Gus", "Hal", "Ivy"};
  DataMatrix matrix;
  matrix.name = "Animal faces";
  matrix.synthetic = true;
  matrix.shape = {kDrawingSide, kDrawingSide};
  for (int pixel = 1; pixel <= kDrawingSide * kDrawingSide; ++pixel)
    matrix.features << QString("pixel_%1").arg(pixel);
  for (int image = 0; image < names.size() * kImagesEach; ++image) {
    const auto [animal, number] = std::div(image, kImagesEach);
    const auto [a, b] = std::div(animal, 3);
    Random random(keyOf(purpose("drawing"), image));
    std::vector<float> cells(kDrawingSide * kDrawingSide);
    // Any two animals usually differ in three of their four parts.
    for (int first = 0; const int usual : {a, b, a + b, a + 2 * b}) {
      const std::vector<float>& part =
          parts[first + (random.uniform() < kChanceOfAnyKind ? random.below(3) : usual % 3)];
      const double strength = 130 + 100 * random.uniform();
      for (std::size_t pixel = 0; pixel < cells.size(); ++pixel)
        cells[pixel] +=
            static_cast<float>(std::round(part[pixel] * strength * (0.9 + 0.2 * random.uniform())));
      first += 3;
    }
    matrix.appendSample(cells);
    matrix.samples << QString("%1 %2").arg(names[animal]).arg(number + 1);
    matrix.labels << names[animal];
  }
  return share(std::move(matrix));
}

}  // namespace asnmf
