#include "core/study/score_files.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>

#include "core/study/split_files.h"

namespace asnmf {
namespace {

std::optional<int> numberAfter(const QString& word, const QString& name) {
  // A learning rate such as rate0.01 is no training rate.
  const QRegularExpression pattern("(?<![a-z])" + word + R"([-_=]?(\d{1,10})(?!\.?\d))",
                                   QRegularExpression::CaseInsensitiveOption);
  const QRegularExpressionMatch match = pattern.match(name);
  return match.hasMatch() ? std::optional(match.captured(1).toInt()) : std::nullopt;
}

QStringList filesMatching(const QString& pattern) {
  const QFileInfo given(pattern);
  if (given.isFile()) return {pattern};
  const QDir folder = given.isDir() ? QDir(pattern) : given.dir();
  static const QRegularExpression exportedSplit(
      R"(^(train|test|negatives|validation)-(rate\d+-)?seed\d+\.csv$)");
  QStringList paths;
  for (const QString& name :
       folder.entryList({given.isDir() ? "*" : given.fileName()}, QDir::Files | QDir::CaseSensitive)) {
    const SplitHint named = splitInName(name);
    if (!exportedSplit.match(name).hasMatch() && (!given.isDir() || named.rate || named.seed))
      paths << folder.filePath(name);
  }
  return paths;
}

int settled(std::optional<int> named, std::optional<int> stated, const std::vector<int>& values,
            const QString& what, const QString& path) {
  if (named || stated) return named ? *named : *stated;
  if (values.size() == 1) return values.front();
  throw Error(
      QString("The scores in %1 are for one split, and the study has several %2s. Put the %2 in the file's "
              "name, as in scores-rate80-seed0.csv, write {%2} in its place, or run that one %2.")
          .arg(path, what));
}

// By path: what the placeholders or else the name say.
std::map<QString, SplitHint> expand(const Study& study, const QString& pattern) {
  std::map<QString, SplitHint> files;
  QStringList tried;
  for (const int rate : study.allRates()) {
    for (const int seed : study.seeds()) {
      const QString filled =
          QString(pattern).replace("{rate}", QString::number(rate)).replace("{seed}", QString::number(seed));
      if (tried.contains(filled)) continue;
      tried << filled;
      for (const QString& path : filesMatching(filled)) {
        SplitHint& hint = files[path] = splitInName(path);
        if (pattern.contains("{rate}")) hint.rate = rate;
        if (pattern.contains("{seed}")) hint.seed = seed;
      }
    }
  }
  return files;
}

}  // namespace

SplitHint splitInName(const QString& path) {
  const QString name = QFileInfo(path).fileName();
  return {numberAfter("rate", name), numberAfter("seed", name)};
}

std::vector<OutsideScores> findScoreFiles(const Study& study, const QString& pattern,
                                          const SplitHint& stated) {
  const std::vector<int> rates = study.allRates();
  const std::vector<int> seeds = study.seeds();
  QString refusal = QString("There is no file %1 for any split of the study.").arg(pattern);
  std::vector<OutsideScores> found;
  for (const auto& [path, named] : expand(study, pattern)) {
    const int rate = settled(named.rate, stated.rate, rates, "rate", path);
    const int seed = settled(named.seed, stated.seed, seeds, "seed", path);
    if (std::ranges::count(rates, rate) == 0 || std::ranges::count(seeds, seed) == 0) {
      refusal = QString("By its name, %1 is for the split %2, which the study does not have.")
                    .arg(path, splitStem(rate, seed));
      continue;
    }
    const SplitSpec split{study.task, study.split, rate, static_cast<std::uint64_t>(seed)};
    if (const auto other = std::ranges::find(found, split, &OutsideScores::split); other != found.end()) {
      throw Error(
          QString("%1 and %2 are both for the split %3. Name one model's files, with {rate} and {seed}.")
              .arg(other->path, path, splitStem(rate, seed)));
    }
    found.push_back({{}, QDir::cleanPath(QDir().absoluteFilePath(path)), 0, split});
  }
  if (found.empty()) throw Error(refusal);
  return found;
}

}  // namespace asnmf
