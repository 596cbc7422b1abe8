#pragma once

#include <vector>

#include "core/data/dataset.h"
#include "core/figures/figure.h"
#include "core/figures/table.h"
#include "core/study/results.h"

namespace asnmf {

// The paper's Table 1, with a row for each dataset.
Table datasetTable(const std::vector<DatasetFacts>& datasets);

// How the file's entries became pairs and interactions: what was merged or set aside.
Table importTable(const Dataset& dataset, const OptionWording& wording = asFlag);

// The notes and assumptions of the import, without those that are warnings too.
QStringList importNotes(const Dataset& dataset, const OptionWording& wording = asFlag);

// The values (a figure without series when there are none), user activity and item popularity.
std::vector<Figure> datasetFigures(const Dataset& dataset);

// The interactions as a share of users × items.
double densityOf(const DatasetFacts& facts);

struct ValueRange {
  float least = 0;
  float most = 0;
  double mean = 0;
};

ValueRange valueRange(const Dataset& dataset);

// The first and the last time, as formatTime writes them; empty without real times.
QStringList timeRange(const Dataset& dataset);

// The number of interactions of each user.
std::vector<Index> userActivity(const Dataset& dataset);

// "A typical user has 65 of the 1,682 items": the median.
QString activitySentence(const Dataset& dataset);

struct HistoryWarning {
  QString text;            // Empty when enough users can be scored.
  int minimumPerUser = 0;  // The filter to offer; 0 when none would help.
};

HistoryWarning historyWarning(const Dataset& dataset);

// How many events repeat an earlier one of their user and item, where those are many; otherwise empty.
QString repeatsSentence(const Dataset& dataset);

// A time of the dataset, as 2024-01-31 09:30:00 in UTC.
QString formatTime(std::int64_t unixMilliseconds);

}  // namespace asnmf
