#pragma once

#include <vector>

#include "core/data/dataset.h"
#include "core/io/fields.h"
#include "core/io/id_pool.h"
#include "core/io/readings.h"
#include "core/io/table_plan.h"

namespace asnmf {

// The entries of one file as it lists them, repeats included.
struct Listing {
  struct Entry {
    Index user;
    Index item;
  };

  IdPool users;
  IdPool items;
  IdPool titleTexts;
  std::vector<Entry> entries;

  // Each is empty, or parallel to `entries`.
  std::vector<float> values;
  std::vector<std::int64_t> times;
  std::vector<Index> titles;

  Question timeProblem;
  Question ratingsProblem;
  ImportSummary summary;
  QStringList preprocessing;

  // How it was read, for its test file to follow.
  TablePlan plan;
  QString encoding;
  std::array<bool, 2> decimalMarksRuledOut{};
  std::array<bool, 3> dateOrdersRuledOut{};
};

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

  void add(const EntryText& entry);
  // Counts the row if the user chose to skip bad ones, and otherwise throws ImportQuestion.
  void refuseRow(std::int64_t line, const QString& cause, std::vector<Answer> otherAnswers = {});

  // Whether the cell holds one of the user's missing-value markers.
  bool isMarker(std::string_view cell) const { return hasMarkers_ && matchesMarker(cell); }
  Listing& listing() { return listing_; }
  void note(const QString& sentence) { listing_.summary.notes << sentence; }

  Listing finish() &&;

 private:
  bool matchesMarker(std::string_view cell) const;
  std::vector<Answer> answersForBadValue(std::string_view text, int column) const;
  bool addValue(const EntryText& entry);
  void addTime(const EntryText& entry);
  void noteUnreadableTime(std::int64_t line, std::string_view text);
  void finishValues();
  void doubtValuesApart();
  void finishTimes();
  QString placeOf(std::int64_t line) const;

  const TableSample& table_;
  TablePlan& plan_;
  const ImportOptions& options_;
  const Listing* training_;
  std::vector<std::string> markerWords_;
  std::vector<double> markerNumbers_;
  bool hasMarkers_ = false;
  Listing listing_;
  Readings<2> values_;
  Readings<3> times_;
  std::vector<double> clocks_;  // Empty, or parallel to times_.
  bool sawComma_ = false;
  bool sawDate_ = false;
  std::int64_t marked_ = 0;
};

// Reads one file, in whatever format and layout. A test file is read as its `training` file was.
Listing readListing(const Input& input, const ImportOptions& options, const Progress& progress,
                    const Listing* training = nullptr);

}  // namespace asnmf
