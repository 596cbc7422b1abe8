#pragma once

#include "core/report/table.h"
#include "core/study/document.h"

namespace asnmf {

// "iterations = 12, lambda = 0.02"
QString describeSettings(const Settings& settings);

// Both are of the first repeat of the cells that the sliders point at.
Table settingsTable(const Document& document, int dataset);
// What tuning tried and chose; no rows without tuning.
Table tuningTable(const Document& document, int dataset);

}  // namespace asnmf
