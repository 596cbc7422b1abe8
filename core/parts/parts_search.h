#pragma once

#include "core/base/memory.h"
#include "core/parts/factoriser.h"

namespace asnmf {

// For a search on a copy of the data. Throws Error where the rank or the memory rules it out.
MemoryReservation reserveSearch(const DataMatrix& data, int rank, const Progress& progress);

// The total to which a search scales larger samples down. Under the Kullback-Leibler loss a few huge samples
// would take several parts each, and leave none for the others.
double largestTotalFor(const DataMatrix& data, Loss loss);

// A resample's fit is quicker, and only its parts are of use.
enum class Effort { Resample, Whole };

// fitParts() without the reservation.
PartsFit searchParts(const DataMatrix& data, const PartsOptions& options, Effort effort,
                     const Progress& progress, const std::function<void(double)>& observe = {});

}  // namespace asnmf
