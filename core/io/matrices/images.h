#pragma once

#include <QByteArray>
#include <QSize>

#include <functional>
#include <vector>

namespace asnmf {

struct GreyImage {
  QSize size;
  std::vector<float> pixels;  // Row by row, from 0 for black to `white`.
  float white = 0;            // 255, or 65,535 for 16 bits.
  bool hadColour = false;
};

// Of a file's content. Throws Error with the cause. Qt Gui does the work, so `core` is given one.
using ImageDecoder = std::function<GreyImage(const QByteArray& content)>;

}  // namespace asnmf
