#pragma once

#include <QString>
#include <QStringList>
#include <QVariant>

#include <vector>

namespace asnmf {

// Values by setting name: a double, or a QString for a choice.
using Settings = QVariantMap;

// A model declares each setting once; the form, --set, tuning and saving all read the declaration.
struct SettingSpec {
  enum class Kind { Real, Integer, Choice };

  QString name;  // As typed after --set MODEL.
  QString label;
  QString help;  // One or two sentences, which also say how the default is derived.
  Kind kind = Kind::Real;
  double minimum = 0;
  double maximum = 0;
  QStringList choices = {};
};

// The value that `text` stands for. Throws Error, naming the allowed range or choices.
QVariant parseSetting(const SettingSpec& spec, const QString& text);

// `defaults`, kept within their ranges and rounded for reading, with `chosen` laid over them. Throws Error
// for a chosen name or value that `specs` does not allow.
Settings completeSettings(const std::vector<SettingSpec>& specs, const Settings& defaults,
                          const Settings& chosen);

}  // namespace asnmf
