#pragma once

#include "core/study/document.h"

namespace asnmf {

// In plain words, for the hold-out that the sliders point at: what is guaranteed and under which assumptions,
// what is only estimated, and how loose the paper's bounds are. One string a paragraph; none until it is
// measured.
QStringList stabilityVerdict(const Document& document, int dataset);

}  // namespace asnmf
