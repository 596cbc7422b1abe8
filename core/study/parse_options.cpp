#include "core/study/parse_options.h"

#include <QRegularExpression>

#include <cmath>
#include <set>

#include "core/study/names.h"

namespace asnmf {

namespace {

struct Assignment {
  QString model;
  QString setting;
  QString value;
};

// From the right, since a variant's name may hold a dot or an equals sign.
Assignment parseAssignment(const QString& text, const char* form) {
  const QString target = text.section('=', 0, -2);
  Assignment parts{target.section('.', 0, -2), target.section('.', -1), text.section('=', -1)};
  if (parts.model.isEmpty() || parts.setting.isEmpty())
    throw Error(QString("\"%1\" is not of the form %2.").arg(text, form));
  return parts;
}

// To those that the study already sweeps.
void addSweptValues(Study& study, const QString& model, const QString& setting, QString values) {
  for (const Sweep& sweep : study.sweeps) {
    if (sweep.model != model || sweep.setting != setting) continue;
    for (auto value = sweep.values.crbegin(); value != sweep.values.crend(); ++value)
      values.prepend(settingText(*value) + ',');
  }
  study.setSweep(parseSweep(study, model, setting, values));
}

}  // namespace

QStringList parseWords(const QString& list) {
  static const QRegularExpression separators("[,\\s]+");
  return list.split(separators, Qt::SkipEmptyParts);
}

std::vector<int> parseWholeNumbers(const QString& text, const QString& what) {
  std::set<int> values;
  for (const QString& word : parseWords(text)) {
    bool isNumber = false;
    values.insert(word.toInt(&isNumber));
    if (!isNumber) throw Error(QString("%1: \"%2\" is not a whole number.").arg(what, word));
  }
  if (values.empty()) throw Error(QString("%1: at least one number is needed.").arg(what));
  return {values.begin(), values.end()};
}

int parseWhole(const QString& text, const QString& what) {
  const std::vector<int> values = parseWholeNumbers(text, what);
  if (values.size() > 1) throw Error(QString("%1 takes one number, not \"%2\".").arg(what, text));
  return values.front();
}

double parseReal(const QString& text, const QString& what) {
  bool isNumber = false;
  const double value = text.toDouble(&isNumber);
  if (!isNumber || !std::isfinite(value)) throw Error(QString("%1: \"%2\" is not a number.").arg(what, text));
  return value;
}

void applySetting(Study& study, const QString& assignment) {
  const auto [name, setting, value] =
      parseAssignment(assignment, "MODEL.SETTING=VALUE, as in wmf.iterations=10");
  const auto variant = std::ranges::find(study.variants, name, &Variant::name);
  if (variant != study.variants.end() && setting == kRankSetting) {
    variant->rank = parseSetting(specOrRank(study.requireModel(name), setting), value).toInt();
  } else {
    study.declareSetting(name, setting);
    study.settings[name][setting] = parseSetting(study.requireModel(name).settingNamed(setting), value);
  }
}

void addCommand(Study& study, const QString& assignment) {
  const QString name = assignment.section('=', 0, 0).simplified();
  // A line without a name may still hold an option with an equals sign.
  if (name.isEmpty() || !assignment.contains('=') || name.contains(" -"))
    throw Error(
        QString("\"%1\" is not of the form NAME=COMMAND, as in 'Mine=python3 mine.py'.").arg(assignment));
  Command command = Command::parse(name, assignment.section('=', 1), ".");
  const auto old = std::ranges::find(study.commands, name, &Command::name);
  if (old == study.commands.end()) study.requireFreeName(name);
  if (old != study.commands.end()) command.settings = old->settings;
  command.allow();
  study.setCommand(command);
}

void addVariant(Study& study, const QString& assignment) {
  const Variant variant{assignment.section('=', 0, -2), assignment.section('=', -1)};
  if (variant.name.isEmpty())
    throw Error(QString("\"%1\" is not of the form NAME=MODEL, as in plain=as-nmf.").arg(assignment));
  study.originalModel(variant.model);
  // The same command may be given a study that it saved.
  const auto old = std::ranges::find(study.variants, variant.name, &Variant::name);
  if (old != study.variants.end() && old->model == variant.model) return;
  study.requireFreeName(variant.name);
  study.variants.push_back(variant);
  if (study.settings.contains(variant.model)) study.settings[variant.name] = study.settingsOf(variant.model);
}

Sweep parseSweep(const Study& study, const QString& model, const QString& setting, const QString& values) {
  const SettingSpec& spec = specOrRank(study.requireModel(model), setting);
  Sweep sweep{model, setting, {}};
  for (const QString& word : parseWords(values)) {
    if (const QVariant value = parseSetting(spec, word); !sweep.values.contains(value)) sweep.values += value;
  }
  if (std::ranges::none_of(sweep.values, isText))
    std::ranges::sort(sweep.values, {}, [](const QVariant& value) { return value.toDouble(); });
  if (sweep.values.size() < 2) throw Error(QString("A sweep of %1 needs two values or more.").arg(setting));
  return sweep;
}

void applySweep(Study& study, const QString& assignment) {
  if (assignment.section('=', 0, -2) == kRankSetting) {
    QStringList ranked = study.builtInModels();
    ranked.removeIf([&](const QString& model) { return !study.modelOf(model)->identity().usesRank; });
    if (ranked.isEmpty()) throw Error("None of the study's models has a rank to sweep.");
    for (const QString& model : ranked)
      addSweptValues(study, model, kRankSetting, assignment.section('=', -1));
    return;
  }
  const auto [model, setting, values] =
      parseAssignment(assignment, "MODEL.SETTING=V1,V2,…, as in wmf.lambda=0.01,0.1,1");
  if (setting != kRankSetting) study.declareSetting(model, setting);
  addSweptValues(study, model, setting, values);
  if (!study.builtInModels().contains(model))
    throw Error(QString("%1 is not among the study's models, so it cannot be swept.").arg(model));
}

std::vector<Measure> parseMeasures(const Study& study, const QString& text) {
  std::vector<Measure> measures;
  for (const QString& word : parseWords(text)) {
    const bool isComplete =
        word.contains('@') || !infoOf(parseName<Metric>(word.section(':', -1).toLower(), "metric")).hasK();
    for (const int k : isComplete ? std::vector{0} : study.ks) {
      const Measure measure = parseMeasure(isComplete ? word : word + '@' + QString::number(k));
      if (!study.computes(measure))
        throw Error(QString("The study has no %1. Check its task, the protocol, and that the K is one of its "
                            "list lengths.")
                        .arg(word));
      if (std::ranges::count(measures, measure) == 0) measures.push_back(measure);
    }
  }
  if (measures.empty()) throw Error("At least one metric is needed.");
  return measures;
}

Measure parseMeasure(const QString& text) {
  const QRegularExpressionMatch parts =
      QRegularExpression(R"(^(?:([^:@]+):)?([^:@]+)(?:@(\d{1,9}))?$)").match(text.trimmed().toLower());
  if (!parts.hasMatch())
    throw Error(QString("\"%1\" is not of the form PROTOCOL:METRIC@K, as in sampled:hr@10.").arg(text));
  const auto metric = parseName<Metric>(parts.captured(2), "metric");
  const bool isError = !infoOf(metric).hasK();
  if (!isError && !parts.hasCaptured(3)) throw Error(QString("\"%1\" needs a K, as in %1@10.").arg(text));
  const Protocol usual = isError ? Protocol::Ratings : Protocol::Full;
  return {parts.hasCaptured(1) ? parseName<Protocol>(parts.captured(1), "protocol") : usual, metric,
          parts.captured(3).toInt()};
}

Range parseRange(const QString& text, const QString& what) {
  bool hasLow = false;
  bool hasHigh = false;
  const Range range{text.section(',', 0, 0).toDouble(&hasLow), text.section(',', 1).toDouble(&hasHigh)};
  if (!hasLow || !hasHigh) throw Error(QString("%1: \"%2\" is not of the form LOW,HIGH.").arg(what, text));
  return range;
}

void applyRange(Study& study, const QString& assignment) {
  const QString name = assignment.section('=', 0, 0);
  if (!assignment.contains('=') || (name != kRankRange && !name.contains('.'))) {
    throw Error(
        QString("\"%1\" is not of the form MODEL.SETTING=LOW,HIGH or rank=LOW,HIGH.").arg(assignment));
  }
  study.declareSetting(name.section('.', 0, -2), name.section('.', -1));
  study.tuning.ranges[name] = parseRange(assignment.section('=', 1), name);
}

}  // namespace asnmf
