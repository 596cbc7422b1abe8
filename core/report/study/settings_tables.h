#pragma once

#include "core/figures/table.h"
#include "core/study/document.h"

namespace asnmf {

// Both are of the first repeat of the cells that the sliders point at.
Table settingsTable(const Document& document, int dataset);
// What tuning and the quick checks tried and chose.
Table tuningTable(const Document& document, int dataset);

}  // namespace asnmf
