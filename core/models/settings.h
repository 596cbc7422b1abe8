#pragma once

#include <QString>
#include <QStringList>
#include <QVariant>

#include <optional>
#include <vector>

#include "core/data/dataset.h"

namespace asnmf {

// Values by setting name: a double, or a QString for a choice.
using Settings = QVariantMap;

// A model declares each setting once; the form, --set, tuning and saving all read the declaration.
struct SettingSpec {
  // Any is a number or text, for a setting of a user's program.
  enum class Kind { Real, Integer, Choice, Any };

  QString name;  // As typed after --set MODEL.
  QString label;
  QString help;  // One or two sentences, which also say how the default is derived.
  Kind kind = Kind::Real;
  double minimum = 0;
  double maximum = 0;
  QStringList choices = {};
  std::optional<Task> onlyFor = {};

  bool appliesTo(Task task) const { return onlyFor.value_or(task) == task; }
};

inline SettingSpec realSetting(const QString& name, const QString& label, const QString& help, double minimum,
                               double maximum, std::optional<Task> onlyFor = {}) {
  return {name, label, help, SettingSpec::Kind::Real, minimum, maximum, {}, onlyFor};
}
inline SettingSpec integerSetting(const QString& name, const QString& label, const QString& help,
                                  double minimum, double maximum) {
  return {name, label, help, SettingSpec::Kind::Integer, minimum, maximum};
}
inline SettingSpec choiceSetting(const QString& name, const QString& label, const QString& help,
                                 const QStringList& choices, std::optional<Task> onlyFor = {}) {
  return {name, label, help, SettingSpec::Kind::Choice, 0, 0, choices, onlyFor};
}

// The values of a setting that is on or off.
inline constexpr const char* kNo = "no";
inline constexpr const char* kYes = "yes";

// The value of a resolved setting. Unlike operator[], it throws for a name that is not there.
double numberIn(const Settings& settings, const QString& name);

// Equal for equal settings.
std::uint64_t keyOfSettings(const Settings& settings);

// "iterations = 10, solver = multiplicative"
QString describeSettings(const Settings& settings);

inline bool isText(const QVariant& value) {
  return value.typeId() == QMetaType::QString;
}

// In full, so that parseSetting() gives it back.
QString settingText(const QVariant& value);

// The value that `text` stands for. Throws Error, naming the allowed range or choices.
QVariant parseSetting(const SettingSpec& spec, const QString& text);

// `defaults`, kept within their ranges and rounded for reading, with `chosen` laid over them. A choice
// without a default is left out. Throws Error for a chosen name or value that `specs` does not allow for the
// task.
Settings completeSettings(const std::vector<SettingSpec>& specs, Task task, const Settings& defaults,
                          const Settings& chosen);

}  // namespace asnmf
