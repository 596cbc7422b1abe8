#pragma once

#include "core/base/progress.h"
#include "core/data/dataset.h"
#include "core/io/fields/id_pool.h"
#include "core/io/options/import_options.h"

namespace asnmf {

inline constexpr Index kNoId = -1;

// The ids of all files in canonical order, and for each file where its own went, or kNoId.
struct MergedIds {
  std::vector<std::string> ids;
  std::vector<std::vector<Index>> places;
};

// `noun` is "user" or "item", for the notes and warnings that it adds to `dataset`.
MergedIds mergeIds(const std::vector<const IdPool*>& pools, const QString& noun, const ImportOptions& options,
                   Dataset& dataset, const Progress& progress);

}  // namespace asnmf
