#include "core/models/settings.h"

#include <QJsonDocument>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/base/text.h"

namespace asnmf {

QString settingText(const QVariant& value) {
  return isText(value) ? value.toString() : formatExact(value.toDouble());
}

QVariant parseSetting(const SettingSpec& spec, const QString& text) {
  const QString trimmed = text.trimmed();
  if (spec.kind == SettingSpec::Kind::Choice) {
    if (spec.choices.contains(trimmed)) return trimmed;
    throw Error(
        QString("The setting %1 must be %2, not \"%3\".").arg(spec.name, spec.choices.join(" or "), text));
  }
  const bool whole = spec.kind == SettingSpec::Kind::Integer;
  bool isNumber = false;
  const double value = trimmed.toDouble(&isNumber);
  if (spec.kind == SettingSpec::Kind::Any) {
    if (trimmed.isEmpty()) throw Error(QString("The setting %1 needs a value.").arg(spec.name));
    return isNumber && std::isfinite(value) ? QVariant(value) : QVariant(trimmed);
  }
  if (isNumber && value >= spec.minimum && value <= spec.maximum && (!whole || value == std::round(value))) {
    return value;
  }
  throw Error(QString("The setting %1 must be a %2 from %3 to %4, not \"%5\".")
                  .arg(spec.name, whole ? "whole number" : "number", QString::number(spec.minimum),
                       QString::number(spec.maximum), text));
}

double numberIn(const Settings& settings, const QString& name) {
  if (!settings.contains(name)) throw Error(QString("The setting %1 is missing.").arg(name));
  return settings[name].toDouble();
}

std::uint64_t keyOfSettings(const Settings& settings) {
  return keyOfText(QJsonDocument::fromVariant(settings).toJson(QJsonDocument::Compact).toStdString());
}

QString describeSettings(const Settings& settings) {
  QStringList parts;
  for (const auto& [name, value] : settings.asKeyValueRange()) {
    parts.append(name + " = " +
                 (isText(value) ? value.toString() : QString::number(value.toDouble(), 'g', 4)));
  }
  return parts.isEmpty() ? "none" : parts.join(", ");
}

Settings completeSettings(const std::vector<SettingSpec>& specs, Task task, const Settings& defaults,
                          const Settings& chosen) {
  Settings settings;
  for (const SettingSpec& spec : specs) {
    if (!spec.appliesTo(task)) {
      if (!chosen.contains(spec.name)) continue;
      throw Error(QString("The setting %1 is for the %2 task only.")
                      .arg(spec.name, spec.onlyFor == Task::Ranking ? "ranking" : "ratings"));
    }
    if (chosen.contains(spec.name)) {
      settings[spec.name] = parseSetting(spec, chosen[spec.name].toString());
    } else if (spec.kind == SettingSpec::Kind::Choice || spec.kind == SettingSpec::Kind::Any) {
      if (defaults.contains(spec.name)) settings[spec.name] = defaults[spec.name];
    } else {
      const double value = std::clamp(defaults[spec.name].toDouble(), spec.minimum, spec.maximum);
      settings[spec.name] = spec.kind == SettingSpec::Kind::Integer
                                ? std::round(value)
                                : QString::number(value, 'g', 3).toDouble();
    }
  }
  for (const QString& name : chosen.keys()) {
    if (settings.contains(name)) continue;
    throw Error(settings.isEmpty() ? QString("This model has no settings, so \"%1\" cannot be set.").arg(name)
                                   : QString("There is no setting \"%1\". This model has %2.")
                                         .arg(name, joinWithAnd(settings.keys())));
  }
  return settings;
}

}  // namespace asnmf
