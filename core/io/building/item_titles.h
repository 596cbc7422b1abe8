#pragma once

#include "core/data/dataset.h"
#include "core/io/streams/byte_stream.h"

namespace asnmf {

// The titles that a table of item ids and titles gives these items, by item; empty where it gives none.
QStringList readItemTitles(const Input& table, const IdTable& items, bool acceptDoubts,
                           const Progress& progress);

}  // namespace asnmf
