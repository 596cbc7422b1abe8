#pragma once

#include <QByteArray>

#include "core/report/figure.h"

namespace asnmf {

// Whether the figure has a point or a heat map cell.
bool hasData(const Figure& figure);

// The numbers behind a figure, one row a point or heat map cell. Every row carries the subtitle and the
// stamp.
QByteArray toCsv(const Figure& figure);

}  // namespace asnmf
