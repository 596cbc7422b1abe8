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

  Layout layout = Layout::List;
  QString timeProblem;
  QString ratingsProblem;
  ImportSummary summary;
};

// The cells of one entry. Those of a role that the table lacks are empty.
struct EntryText {
  std::int64_t line = 0;
  std::string_view user;
  std::string_view item;
  std::string_view value = {};
  int valueColumn = kNoColumn;
  std::string_view time = {};
  std::string_view title = {};
};

// Turns text into a Listing, for every layout of every format.
class ListingWriter {
 public:
  ListingWriter(const TableSample& table, const TablePlan& plan, const ImportOptions& options);

  void add(const EntryText& entry);
  // Counts the row if the user chose to skip bad ones, and otherwise throws ImportQuestion.
  void refuseRow(std::int64_t line, const QString& cause, const QString& otherRemedy = {});

  // Whether the cell holds the user's missing-value marker.
  bool isMarker(std::string_view cell) const {
    return !marker_.empty() &&
           (cell == marker_ || (markerNumber_ && parseNumber(cell, options_.decimal) == markerNumber_));
  }
  void note(const QString& sentence) { listing_.summary.notes << sentence; }

  Listing finish() &&;

 private:
  bool addValue(const EntryText& entry);
  void addTime(const EntryText& entry);
  void finishValues();
  void finishTimes();
  QString placeOf(std::int64_t line) const;

  const TableSample& table_;
  const TablePlan& plan_;
  const ImportOptions& options_;
  std::string marker_;
  std::optional<double> markerNumber_;
  Listing listing_;
  Readings<2> values_;
  Readings<3> times_;
  bool sawComma_ = false;
  bool sawDate_ = false;
  std::int64_t marked_ = 0;
};

// Reads one file, in whatever format and layout.
Listing readListing(const Input& input, const ImportOptions& options, const Progress& progress);

}  // namespace asnmf
