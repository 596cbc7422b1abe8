#pragma once

#include <QString>
#include <QStringList>

#include <limits>
#include <memory>

#include "core/data/id_table.h"
#include "core/data/sparse_matrix.h"

namespace asnmf {

enum class Task { Ranking, Ratings };

// What the import merged or set aside, so that nothing disappears unsaid.
struct ImportSummary {
  QString format;  // How the file was read, in a few words.
  std::int64_t rowsRead = 0;
  std::int64_t rowsWithoutId = 0;
  std::int64_t rowsSkipped = 0;          // Their value was no number, and the user chose to skip them.
  std::int64_t repeatsMerged = 0;        // Rows beyond the first of a pair.
  std::int64_t testPairsInTraining = 0;  // Pairs of the test file that were dropped for this reason.
  std::int64_t pairsFiltered = 0;        // Removed by the minimum interactions per user and item.
  QStringList notes;                     // Anything else worth knowing, as sentences.
};

inline constexpr std::int64_t kNoTime = std::numeric_limits<std::int64_t>::min();

// Immutable once built, and shared between threads.
struct Dataset {
  QString name;  // A benchmark's name or the file's stem.
  bool synthetic = false;
  IdTable users;
  IdTable items;
  QStringList titles;  // By item; empty, or as long as `items`.

  SparseMatrix pairs;      // Users × items, repeats merged.
  bool hasValues = false;  // Otherwise every value is 1.

  // These run parallel to pairs.indices.
  std::vector<std::uint8_t> isInteraction;  // Whether the pair counts for ranking.
  std::vector<std::uint8_t> inTestFile;     // Empty without a given test file.
  std::vector<std::int64_t> times;          // Unix milliseconds or kNoTime; empty without usable times.

  // Why the times (such as ambiguous dates) or the values (such as zeros that may mean "not rated") cannot
  // be used, and the option that settles it. Raised as an Error only by a split or task that needs them.
  QString timeProblem;
  QString ratingsProblem;

  ImportSummary summary;

  // Of the ids, pairs, flags and times, whatever file they came from. Set by share().
  std::uint64_t contentHash = 0;

  std::int64_t interactions() const;
  // The item's title, or else its id.
  QString itemLabel(Index item) const;
};

using DatasetPtr = std::shared_ptr<const Dataset>;

DatasetPtr share(Dataset dataset);

}  // namespace asnmf
