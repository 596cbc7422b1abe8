#pragma once

#include "core/figures/report.h"

namespace asnmf {

// Lays the report out on A4 pages. Needs a QApplication, on any platform, and its thread. Throws Error.
void writeReport(const Report& report, const QString& path);

}  // namespace asnmf
