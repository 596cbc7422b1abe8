#pragma once

#include <QIODevice>

#include "core/base/csv.h"
#include "core/explore/top_lists.h"

namespace asnmf {

enum class ListFormat { Csv, Json };

// Where the model is clearly behind Popular, each entry ends in a field `warning`.
//
// Entries with the fields position, item or user, title where the data have titles, and score. A user's list
// adds because_of, and its title. JSON is a list of objects; for a new item, an object that holds that list
// as "users", with "loss" and "max_loss".
void writeList(QIODevice& out, const Recommender& recommender, const TopList& list, ListFormat format,
               CsvText ids = CsvText::Guarded);

// Every user's list, or every item's similar items: the same entries, each starting with its owner. Returns
// notes.
QStringList writeAllLists(QIODevice& out, const Recommender& recommender, IdKind owners,
                          const ListOptions& options, ListFormat format, const Progress& progress = {},
                          CsvText ids = CsvText::Guarded);

// U or V as CSV: the id, any title, and factor_1 onwards, which for AS-NMF are FactorReader's. A user's row
// times an item's is the score. Where ratings were shifted, a last column "offset" holds 1 in U and the shift
// in V, so that the product is in the file's units.
void writeFactors(QIODevice& out, const Recommender& recommender, IdKind kind, const Progress& progress = {},
                  CsvText ids = CsvText::Guarded);
// Says what the product of those rows is.
QString factorFilesNote(const Recommender& recommender);

}  // namespace asnmf
