#include "core/study/parse_options.h"

#include <QRegularExpression>

#include <set>

#include "core/base/files.h"
#include "core/study/names.h"
#include "core/study/score_files.h"

namespace asnmf {

std::vector<int> parseWholeNumbers(const QString& text, const QString& what) {
  std::set<int> values;
  for (const QString& word : text.split(QRegularExpression("[,\\s]+"), Qt::SkipEmptyParts)) {
    bool isNumber = false;
    values.insert(word.toInt(&isNumber));
    if (!isNumber) throw Error(QString("%1: \"%2\" is not a whole number.").arg(what, word));
  }
  if (values.empty()) throw Error(QString("%1: at least one number is needed.").arg(what));
  return {values.begin(), values.end()};
}

void applySetting(Study& study, const QString& assignment) {
  const QRegularExpressionMatch parts = QRegularExpression("^([^.=]+)\\.([^=]+)=(.*)$").match(assignment);
  if (!parts.hasMatch()) {
    throw Error(
        QString("\"%1\" is not of the form MODEL.SETTING=VALUE, as in wmf.iterations=10.").arg(assignment));
  }
  const Model& model = modelNamed(parts.captured(1));
  const SettingSpec& spec = model.settingNamed(parts.captured(2));
  study.settings[parts.captured(1)][spec.name] = parseSetting(spec, parts.captured(3));
}

Measure parseMeasure(const QString& text) {
  const QRegularExpressionMatch parts =
      QRegularExpression(R"(^(?:([^:@]+):)?([^:@]+)(?:@(\d{1,9}))?$)").match(text.trimmed().toLower());
  if (!parts.hasMatch())
    throw Error(QString("\"%1\" is not of the form PROTOCOL:METRIC@K, as in sampled:hr@10.").arg(text));
  const auto metric = parseName<Metric>(parts.captured(2), "metric");
  const bool isError = infoOf(metric).ofList == nullptr;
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
  study.tuning.ranges[name] = parseRange(assignment.section('=', 1), name);
}

void addOutsideModel(Study& study, const QString& assignment, bool topLists) {
  // The last = divides them, so that a name may hold one.
  const QString name = assignment.section('=', 0, -2);
  const QString pattern = assignment.section('=', -1);
  if (name.isEmpty() || pattern.isEmpty())
    throw Error(QString("\"%1\" is not of the form NAME=FILE.").arg(assignment));
  if (study.data.size() > 1)
    throw Error("Scores belong to one dataset, so --outside needs a study of one dataset.");
  for (OutsideScores scores : findScoreFiles(study, pattern)) {
    scores.name = name;
    scores.topLists = topLists;
    scores.fileHash = hashOfFile(scores.path);
    protectInput(scores.path);
    const CellKey key{name, scores.split.rate, 0, static_cast<int>(scores.split.seed)};
    if (const OutsideScores* other = study.outsideScores(0, key))
      throw Error(
          QString("%1 and %2 are both given for one split of %3.").arg(other->path, scores.path, name));
    study.outside.push_back(scores);
  }
}

}  // namespace asnmf
