#pragma once

#include "core/base/csv.h"
#include "core/running/split_names.h"
#include "core/running/trainer.h"
#include "core/study/study.h"

namespace asnmf {

enum class WithRefits { No, Yes };

// For training one's own model: items.csv, and for each rate and seed of the study train-, validation-, test-
// and (for ranking) negatives-<stem>.csv. New users also have history- and validation-history-<stem>.csv.
// With refits there is also reduced-<stem>.csv, the training file without the 1% that churn drops.
void writeSplitFiles(const Study& study, const Dataset& dataset, Trainer& trainer, const QString& folder,
                     const Progress& progress, CsvText ids = CsvText::Guarded,
                     WithRefits refits = WithRefits::Yes);

// A built-in model's user,item,score rows for one split: all that evaluation looks at, so that they get the
// same metrics when read back. With refits it writes their files beside it, and all three hold every user's
// whole list, so that they also get the same churn.
void writeScoreFile(const Study& study, const Dataset& dataset, const CellKey& key, Trainer& trainer,
                    const QString& path, const Progress& progress, CsvText ids = CsvText::Guarded,
                    WithRefits refits = WithRefits::No);

}  // namespace asnmf
