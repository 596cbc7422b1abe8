#pragma once

#include <QJsonObject>

#include "core/study/results.h"

namespace asnmf {

QJsonObject withMeasure(QJsonObject entry, const Measure& measure);
Measure measureOf(const QJsonObject& entry);

// δ is left out: it belongs to the view.
QJsonObject boundInputsToJson(const BoundInputs& inputs);
BoundInputs boundInputsOf(const QJsonObject& entry);

// JSON does not tell 30 from 30.0, and a setting's number is always a double.
Settings settingsFromJson(const QJsonObject& entry);

// Per-user scores are left out. The readers throw Error.
QJsonObject toJson(const CellResult& result);
CellResult cellResultFromJson(const QJsonObject& saved);

// Fingerprints are not stored, so that the way to compute them is free to change: what was current when it
// was saved is current for the study that is saved with it.
QJsonObject toJson(const DatasetResults& results);
DatasetResults resultsFromJson(const QJsonObject& saved, const Study& study, int dataset);

}  // namespace asnmf
