#pragma once

#include <QJsonObject>

#include "core/study/results.h"
#include "core/study_file/request_json.h"

namespace asnmf {

// δ is left out: it belongs to the view.
QJsonObject boundInputsToJson(const BoundInputs& inputs);
BoundInputs boundInputsOf(const QJsonObject& entry);

QJsonArray toJson(const UnitHistogram& histogram);
UnitHistogram histogramIn(const QJsonObject& parent, const QString& name);

// Per-user scores are left out. The readers throw Error.
QJsonObject toJson(const CellResult& result);
CellResult cellResultFromJson(const QJsonObject& saved);

QJsonObject toJson(const StabilityResults& results);
StabilityResults stabilityFromJson(const QJsonObject& saved);

// Each result is stored with its request, so one that no longer matches the study opens as out of date.
QJsonObject toJson(const DatasetResults& results);
DatasetResults resultsFromJson(const QJsonObject& saved, const Study& study, int dataset);

}  // namespace asnmf
