#pragma once

#include <QString>
#include <QStringList>

#include <functional>
#include <memory>
#include <optional>

#include "core/base/error.h"
#include "core/data/id_table.h"
#include "core/data/row_rules.h"
#include "core/data/sparse_matrix.h"

namespace asnmf {

// A position in allTasks().
enum class Task { Ranking, Ratings };

// Ranking sees the interactions, each as a 1. Any other task sees every pair, with its value.
constexpr bool usesValues(Task task) {
  return task != Task::Ranking;
}

// An import option as an answer names it.
struct OptionValue {
  QString name;
  std::optional<QString> value = {};  // Empty for a switch; none where the user has to supply it.
};

// How a sentence names an option: as a flag, or as a control of the import dialog.
using OptionWording = std::function<QString(const OptionValue&)>;
QString asFlag(const OptionValue& option);

// A sentence around the options that settle a question: "If each row is a user, use", a layout, ".".
struct Answer {
  QString before;
  std::vector<OptionValue> options;
  QString after = ".";

  // Whether it leaves no value for the user to supply.
  bool isComplete() const;
};

// What the importer cannot tell from the file. Neighbouring answers with the same words are alternatives.
struct Question {
  QString cause = {};
  std::vector<Answer> answers = {};

  bool isEmpty() const { return cause.isEmpty() && answers.empty(); }
  QString text(const OptionWording& wording = asFlag) const;
  // So that it can be raised as an Error.
  operator QString() const { return text(); }
};

// The data can be used once the user sets an import option. The message names the options as flags.
class ImportQuestion : public Error {
 public:
  explicit ImportQuestion(Question question) : Error(question.text()), question_(std::move(question)) {}
  ImportQuestion(QString cause, std::vector<Answer> answers)
      : ImportQuestion(Question{std::move(cause), std::move(answers)}) {}
  const Question& question() const { return question_; }

 private:
  Question question_;
};

// What the import merged or set aside, so that every dropped row is reported.
struct ImportSummary {
  QString format;  // How the file was read, in a few words.
  std::int64_t rowsRead = 0;
  std::int64_t rowsFiltered = 0;  // Left out by the row filter.
  std::int64_t rowsWithoutId = 0;
  std::int64_t rowsSkipped = 0;          // Their value was no number, and the user chose to skip them.
  std::int64_t valuesMissing = 0;        // Left out for holding the user's missing marker.
  std::int64_t zerosUnrated = 0;         // Left out because their 0 means not rated.
  std::int64_t repeatsMerged = 0;        // Rows beyond the first of a pair.
  std::int64_t testPairsInTraining = 0;  // Pairs of the test file that were dropped for this reason.
  std::int64_t pairsFiltered = 0;        // Removed by the minimum interactions per user and item.
  QStringList notes;                     // Anything else worth knowing, as sentences.
  std::vector<Question> assumptions;     // Guesses, each with the answer that overrules it.
};

struct DataMatrix;

// Immutable once built, and shared between threads.
struct Dataset : std::enable_shared_from_this<Dataset> {
  QString name;  // A benchmark's name or the file's stem.
  bool synthetic = false;
  std::shared_ptr<const DataMatrix> matrix;  // For Parts, in place of the users, items and pairs.
  IdTable users;
  IdTable items;
  QStringList titles;  // By item; empty, or as long as `items`.

  SparseMatrix pairs;      // Users × items, repeats merged.
  bool hasValues = false;  // Otherwise every value is 1.

  // These run parallel to pairs.indices.
  std::vector<std::uint8_t> isInteraction;     // Whether the pair counts for ranking.
  std::vector<std::uint8_t> inTestFile;        // Empty without a given test file.
  std::vector<std::uint8_t> inValidationFile;  // Likewise. These are training pairs too.
  std::vector<std::int64_t> times;             // Unix milliseconds or kNoTime; empty without usable times.
  std::vector<std::int32_t> nanoseconds;       // To add to the times of rows(); empty where all are 0.
  bool timesAreOrder = false;                  // The times are positions in the file, and no dates.

  RowRules rules;
  // The data before repeats were merged and the minimums applied; null without either. In its
  // `pairs` an item may repeat, in the order of time. Without times, only the minimums leave one: of the ids.
  std::shared_ptr<const Dataset> unmerged;

  // Why the times (such as ambiguous dates) or the values (such as zeros that may mean "not rated") cannot
  // be used, and the option that settles it. Raised as an Error only by a split or task that needs them.
  Question timeProblem;
  Question ratingsProblem;

  ImportSummary summary;
  // Sentences for a methods section: each filter in force, and what was dropped or merged. Empty for a clean,
  // unfiltered file.
  QStringList preprocessing;
  // What a user must not miss, such as most rows having been dropped.
  QStringList warnings;

  // Of the ids, pairs, flags and times, whatever file they came from. Set by share().
  std::uint64_t contentHash = 0;
  // Of what else a split by time depends on: repeats, finer times, crowded moments and the minimums. 0
  // without any.
  std::uint64_t eventsHash = 0;

  // What a split by time cuts.
  const Dataset& rows() const { return unmerged ? *unmerged : *this; }
  bool counts(Task task, std::int64_t entry) const { return usesValues(task) || isInteraction[entry] != 0; }
  std::int64_t interactions() const;
  // The item's title, or else its id.
  QString itemLabel(Index item) const;
};

using DatasetPtr = std::shared_ptr<const Dataset>;

DatasetPtr share(Dataset dataset);

}  // namespace asnmf
