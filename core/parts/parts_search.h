#pragma once

#include "core/base/memory.h"
#include "core/parts/factoriser.h"

namespace asnmf {

// For a search on a copy of the data. Throws Error where the rank or the memory rules it out.
MemoryReservation reserveSearch(const DataMatrix& data, int rank, const Progress& progress);

// A resample's fit is quicker, and only its parts are of use.
enum class Effort { Resample, Whole };

// fitParts() without the reservation.
PartsFit searchParts(const DataMatrix& data, const PartsOptions& options, Effort effort,
                     const Progress& progress, const std::function<void(double)>& observe = {});

}  // namespace asnmf
