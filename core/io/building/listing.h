#pragma once

#include <vector>

#include "core/data/dataset.h"
#include "core/io/building/readings.h"
#include "core/io/fields/fields.h"
#include "core/io/fields/id_pool.h"
#include "core/io/guessing/table_plan.h"

namespace asnmf {

// The entries of one file as it lists them, repeats included.
struct Listing {
  IdPool userIds;
  IdPool itemIds;
  IdPool titleTexts;
  std::vector<Index> users;
  std::vector<Index> items;

  // Each is empty, or parallel to `users`.
  std::vector<double> values;
  std::vector<double> times;              // Unix milliseconds or NaN.
  std::vector<std::int32_t> nanoseconds;  // To add to the stored times.
  std::vector<Index> titles;

  bool isCut = false;  // Only the first rows were read, to try an answer.
  Question timeProblem;
  Question ratingsProblem;
  ImportSummary summary;
  QStringList preprocessing;

  // How it was read, for its test file to follow.
  TablePlan plan;
  QString encoding;
  std::array<bool, 2> decimalMarksRuledOut{};
  std::array<bool, 3> dateOrdersRuledOut{};

  std::size_t size() const { return users.size(); }
};

// As a dataset holds them. Adding 0 turns -0 into 0, so that equal values have equal bits.
inline float storedValue(double value) {
  return static_cast<float>(value) + 0.0F;
}

inline std::int64_t storedTime(double time) {
  return std::isnan(time) ? kNoTime : static_cast<std::int64_t>(std::rint(time));
}

// The cells of one entry. Those of a role that the table lacks are empty.
struct EntryText {
  std::int64_t line = 0;
  std::string_view user;
  std::string_view item;
  std::string_view value = {};
  int valueColumn = kNoColumn;
  std::string_view time = {};
  std::string_view clock = {};
  std::string_view title = {};
};

// Turns text into a Listing, for every layout of every format.
class ListingWriter {
 public:
  // `training` is null unless this is a test file.
  ListingWriter(const TableSample& table, TablePlan& plan, const ImportOptions& options,
                const Listing* training);

  // Makes this the writer of the whole file. A copy from before can take a block of rows on any thread.
  void takeWholeFile();
  void add(const EntryText& entry);
  // Takes over the entries of a block that follows those so far.
  void append(ListingWriter&& later);
  // Counts the row if the user chose to skip bad ones, and otherwise throws ImportQuestion.
  void refuseRow(std::int64_t line, const QString& cause, std::vector<Answer> otherAnswers = {});

  // Whether the cell holds one of the user's missing-value markers.
  bool isMarker(std::string_view cell) const { return hasMarkers_ && matchesMarker(cell); }
  Listing& listing() { return listing_; }
  void note(const QString& sentence) { listing_.summary.notes << sentence; }

  Listing finish() &&;

 private:
  struct PendingIds {
    IdBatch users;
    IdBatch items;
    IdBatch titles;
  };
  struct KnownValue {
    std::uint64_t key = ~0ULL;
    double value = 0;
  };

  void internIds(PendingIds& ids);
  bool addNewValue(const EntryText& entry);
  std::int32_t addWrittenTime(const EntryText& entry);
  bool matchesMarker(std::string_view cell) const;
  std::vector<Answer> answersForBadValue(std::string_view text, int column) const;
  bool addValue(const EntryText& entry);
  void addTime(const EntryText& entry);
  void noteUnreadableTime(std::int64_t line, std::string_view text);
  void finishValues();
  void doubtValuesApart();
  void finishTimes();
  bool hasReadableTime(const EntryText& entry) const;

  const TableSample& table_;
  TablePlan& plan_;
  const ImportOptions& options_;
  const Listing* training_;
  std::vector<std::string> markerWords_;
  std::vector<double> markerNumbers_;
  bool hasMarkers_ = false;
  bool hasWholeFile_ = false;
  Listing listing_;
  PendingIds pending_;
  std::array<KnownValue, 256> knownValues_;  // A direct-mapped cache: most files have few values.
  Readings<2> values_;
  Readings<3> times_;
  std::vector<double> clocks_;  // Empty, or parallel to times_.
  bool sawComma_ = false;
  bool sawDate_ = false;
  std::int64_t marked_ = 0;
  std::int64_t untimed_ = 0;
};

// Reads one file, in whatever format and layout. A test file is read as its `training` file was.
Listing readListing(const Input& input, const ImportOptions& options, const Progress& progress,
                    const Listing* training = nullptr, std::size_t blockBytes = kRowBlockBytes);

}  // namespace asnmf
