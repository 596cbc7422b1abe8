#pragma once

#include <QFont>

#include "core/figures/table.h"

namespace asnmf {

// A table cell's emphasis, the same on screen and on paper.
inline QFont cellFont(QFont font, const TableCell& cell) {
  font.setBold(cell.bold);
  font.setItalic(cell.stale);
  font.setUnderline(cell.underlined);
  return font;
}

}  // namespace asnmf
