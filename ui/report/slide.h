#pragma once

#include "core/study/document.h"
#include "ui/charts/figure_file.h"

namespace asnmf {

// The two charts of the comparison side by side, without the user's edits. What they have in common is said
// once: the conditions, the stamp and the legend.
Sheet slideOf(const Document& document, int dataset);

Sheet edited(Sheet sheet, const View& view);

// `style` on a page of 16:9, with type for two charts.
ExportStyle slideStyle(ExportStyle style);

}  // namespace asnmf
