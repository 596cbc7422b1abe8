#include "core/study/parse_options.h"

#include <QDir>
#include <QRegularExpression>

#include <set>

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
  const SettingSpec& spec = settingNamed(modelNamed(parts.captured(1)), parts.captured(2));
  study.settings[parts.captured(1)][spec.name] = parseSetting(spec, parts.captured(3));
}

void addOutsideModel(Study& study, const QString& assignment, bool topLists) {
  // The last = divides them, so that a name may hold one.
  const QString name = assignment.section('=', 0, -2);
  const QString pattern = assignment.section('=', -1);
  if (name.isEmpty() || pattern.isEmpty())
    throw Error(QString("\"%1\" is not of the form NAME=FILE.").arg(assignment));
  if (study.data.size() > 1)
    throw Error("Scores belong to one dataset, so --outside needs a study of one dataset.");
  // Scores from one split would be tested on their own training data in another.
  if (study.allRates().size() > 1 && !pattern.contains("{rate}")) {
    throw Error(
        QString("The scores in %1 are for one split, and the study has several rates. Name the one rate "
                "with --rates, or write {rate} in the file's name.")
            .arg(pattern));
  }
  if (study.repeats > 1 && !pattern.contains("{seed}")) {
    throw Error(
        QString("The scores in %1 are for one split, and the study has several repeats. Use --repeats 1 with "
                "the split's --seed, or write {seed} in the file's name.")
            .arg(pattern));
  }
  std::erase_if(study.outside, [&](const OutsideScores& old) { return old.name == name; });
  const std::size_t before = study.outside.size();
  for (const int rate : study.allRates()) {
    for (const int seed : study.seeds()) {
      const QString path =
          QString(pattern).replace("{rate}", QString::number(rate)).replace("{seed}", QString::number(seed));
      if (!QFileInfo::exists(path)) continue;
      study.outside.push_back(
          {name, QDir::cleanPath(QDir().absoluteFilePath(path)), 0, study.splitSpec(rate, seed), topLists});
    }
  }
  if (study.outside.size() == before)
    throw Error(QString("There is no file %1 for any split of the study.").arg(pattern));
}

}  // namespace asnmf
