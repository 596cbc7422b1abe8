#pragma once

#include <QJsonObject>

#include "core/study/fit_request.h"

namespace asnmf {

// Requests and their parts, as a study file holds them. The readers throw Error.

QJsonObject withMeasure(QJsonObject entry, const Measure& measure);
Measure measureOf(const QJsonObject& entry);

// JSON does not tell 30 from 30.0, and a setting's number is always a double.
Settings settingsFromJson(const QJsonObject& entry);

QJsonObject toJson(const Range& range);
Range rangeFromJson(const QJsonObject& saved);

QJsonObject toJson(const Tuning& tuning);
Tuning tuningFromJson(const QJsonObject& saved);

QJsonObject toJson(const FitRequest& request);
FitRequest fitRequestFromJson(const QJsonObject& saved);

QJsonObject toJson(const Resolution& resolution);
Resolution resolutionFromJson(const QJsonObject& saved);

// JSON numbers cannot hold 64 bits.
QString hashToJson(std::uint64_t hash);
std::uint64_t hashIn(const QJsonObject& parent, const QString& name);

std::optional<Protocol> onlyProtocolIn(const QJsonObject& parent);
QJsonObject withOnlyProtocol(QJsonObject saved, std::optional<Protocol> protocol);

// An object without the field was saved by version 1.0, and has its rule.
ColdItems coldItemsIn(const QJsonObject& parent);

}  // namespace asnmf
