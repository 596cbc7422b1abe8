#pragma once

#include "core/study/document.h"

namespace asnmf {

// What a chart or table must say for its numbers to be read rightly.

inline constexpr const char* kPredatesMetrics =
    "These results are from an earlier version, which did not compute this. Run the study again.";

// One group of bars, or one column of a table.
struct Column {
  QString label;
  Group group;
  Measure measure;
};

// The model's value in a column, over the repeats that the models share.
std::optional<Summary> comparedSummary(const Document& document, int dataset, const QString& model,
                                       const Column& column);

// The model's label; an outside model's says when it has fewer repeats than the study.
QString labelWithRepeats(const Document& document, int dataset, const QString& model,
                         const std::vector<Column>& columns);

// "mean of 3 repeats with 95% interval", counting the repeats that the models share in these columns.
QString sharedRepeatsPhrase(const Document& document, const std::vector<int>& datasets,
                            const std::vector<Column>& columns, bool withInterval = true);

// Who was scored, on what, and how the data were prepared.
QString scoredSentence(const Document& document, int dataset, const std::vector<Column>& columns);

// Usually empty. Says that results are missing or out of date, or that they mean less than they seem to.
QString warningsFor(const Document& document, int dataset, const std::vector<Column>& columns);

}  // namespace asnmf
