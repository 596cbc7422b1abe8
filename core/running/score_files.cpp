#include "core/running/score_files.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>

#include "core/base/file_stem.h"
#include "core/base/files.h"
#include "core/io/building/dataset_builder.h"

namespace asnmf {
namespace {

SplitName splitNameOf(const Study& study, int dataset, int rate, int seed) {
  return SplitName::of(study.splitSpec(rate, seed), rulesOf(study.data[dataset].import));
}

QStringList filesMatching(const QString& pattern) {
  const QFileInfo given(pattern);
  if (given.isFile()) return {pattern};
  const QDir folder = given.isDir() ? QDir(pattern) : given.dir();
  static const QRegularExpression exportedSplit(
      R"(^(train|reduced|test|negatives|history|validation|validation-history)-(rate\d+-)?seed\d+(-.*)?\.csv$)");
  QStringList paths;
  for (const QString& name :
       folder.entryList({given.isDir() ? "*" : given.fileName()}, QDir::Files | QDir::CaseSensitive)) {
    const SplitName named = SplitName::inFile(name);
    if (!exportedSplit.match(name).hasMatch() && !name.startsWith("seconds-") &&
        (!given.isDir() || named.rate || named.seed))
      paths << folder.filePath(name);
  }
  for (const QString& path : QStringList(paths)) {
    for (const Refit refit : kRefits) paths.removeAll(refitPathOf(path, refit));
  }
  return paths;
}

int settled(std::optional<int> named, const std::vector<int>& values, const QString& what,
            const QString& path) {
  if (named) return *named;
  if (values.size() == 1) return values.front();
  throw Error(
      QString("The scores in %1 are for one split, and the study has several %2s. Put the %2 in the file's "
              "name, as in scores-rate80-seed0.csv, write {%2} in its place, or run that one %2.")
          .arg(path, what));
}

// By path: what the placeholders or else the name say.
std::map<QString, SplitName> expand(const Study& study, int dataset, const QString& pattern) {
  std::map<QString, SplitName> files;
  QStringList tried;
  for (const int rate : study.allRates()) {
    for (const int seed : study.seeds()) {
      // {seed} also stands for the seed with the tag that follows it in exported names.
      for (const QString& tag : {QString(), splitNameOf(study, dataset, rate, seed).tag}) {
        const QString filled = QString(pattern)
                                   .replace("{rate}", QString::number(rate))
                                   .replace("{seed}", QString::number(seed) + tag);
        if (tried.contains(filled)) continue;
        tried << filled;
        for (const QString& path : filesMatching(filled)) {
          SplitName& named = files[path] = SplitName::inFile(path);
          if (pattern.contains("{rate}")) named.rate = rate;
          if (pattern.contains("{seed}")) named.seed = seed;
        }
      }
    }
  }
  return files;
}

// By dataset; empty where the pattern does not tell datasets apart.
std::map<int, QString> patternsByDataset(const Document& document, const QString& pattern) {
  std::map<int, QString> patterns;
  for (int dataset = 0; dataset < std::ssize(document.results); ++dataset) {
    const DatasetFacts& facts = document.results[dataset].facts;
    const auto isNamedAlike = [&](const DatasetResults& other) {
      return other.facts.ownName == facts.ownName;
    };
    QStringList names{facts.name};
    if (std::ranges::count_if(document.results, isNamedAlike) == 1) names << facts.ownName;
    for (const QString& name : names) {
      const QString own = pattern.contains("{dataset}")
                              ? QString(pattern).replace("{dataset}", fileStem(name))
                              : QDir(pattern).filePath(fileStem(name));
      if (!expand(document.study, dataset, own).empty()) patterns.try_emplace(dataset, own);
    }
  }
  return patterns;
}

// From a file beside the scores that holds one number, as seconds-rate80-seed0.txt.
std::optional<double> reportedSeconds(const Study& study, const OutsideScores& scores) {
  const SplitName split =
      splitNameOf(study, scores.dataset, scores.split.rate, static_cast<int>(scores.split.seed));
  const QString path = QFileInfo(scores.path).dir().filePath("seconds-" + split.stem() + ".txt");
  if (!QFileInfo::exists(path)) return std::nullopt;
  protectInput(path);
  const double seconds = readWholeFile(path).trimmed().toDouble();
  if (!(seconds > 0 && std::isfinite(seconds)))
    throw Error(QString("%1 must hold one number above 0: the seconds that training took.").arg(path));
  return seconds;
}

}  // namespace

std::vector<OutsideScores> findOutsideModel(const Document& document, const QString& name,
                                            const QString& pattern, bool topLists,
                                            std::optional<int> dataset) {
  std::map<int, QString> patterns = patternsByDataset(document, pattern);
  if (patterns.empty()) {
    if (!dataset) {
      throw Error(
          QString("The study has several datasets, and %1 has no scores under the name of any. Put each "
                  "one's scores in a folder of its name, such as %2, or write {dataset} in the name's place.")
              .arg(pattern, fileStem(document.results.front().facts.name)));
    }
    patterns[*dataset] = pattern;
  }
  const QFileInfo given(QDir::cleanPath(QDir().absoluteFilePath(pattern)));
  static const QRegularExpression declaredTopList("^top-(rate|seed)");
  std::vector<OutsideScores> found;
  for (const auto& [index, own] : patterns) {
    for (OutsideScores scores : findScoreFiles(document.study, index, own)) {
      scores.name = !name.isEmpty() ? name : given.isDir() ? given.fileName() : given.dir().dirName();
      scores.topLists = topLists || declaredTopList.match(QFileInfo(scores.path).fileName()).hasMatch();
      scores.contentHash = DataHashes(document.results[index].facts).ofSplit(scores.split.kind);
      scores.rehash();
      scores.fitSeconds = reportedSeconds(document.study, scores);
      found.push_back(scores);
    }
  }
  return found;
}

std::vector<OutsideScores> findScoreFiles(const Study& study, int dataset, const QString& pattern) {
  const std::vector<int> rates = study.allRates();
  const std::vector<int> seeds = study.seeds();
  QString refusal = QString("There is no file %1 for any split of the study.").arg(pattern);
  std::vector<OutsideScores> found;
  const SplitName shown = splitNameOf(study, dataset, study.shownRate(), study.seed);
  for (const auto& [path, named] : expand(study, dataset, pattern)) {
    const auto lacks = [](const std::vector<int>& values, std::optional<int> value) {
      return value && std::ranges::count(values, *value) == 0;
    };
    if (named.tag != shown.tag || lacks(rates, named.rate) || lacks(seeds, named.seed)) {
      SplitName nearest = shown;
      if (named.seed && !lacks(seeds, named.seed)) nearest.seed = named.seed;
      if (named.rate && !lacks(rates, named.rate)) nearest.rate = named.rate;
      refusal = "By its name, " + otherSplitMessage(path, named, nearest);
      continue;
    }
    const int rate = settled(named.rate, rates, "rate", path);
    const int seed = settled(named.seed, seeds, "seed", path);
    const SplitSpec split{study.task,        study.split,        rate, static_cast<std::uint64_t>(seed),
                          ColdItems::Missed, study.seenInSplit()};
    if (const auto other = std::ranges::find(found, split, &OutsideScores::split); other != found.end()) {
      throw Error(
          QString("%1 and %2 are both for the split %3. Name one model's files, with {rate} and {seed}.")
              .arg(other->path, path, splitNameOf(study, dataset, rate, seed).stem()));
    }
    found.push_back({{}, QDir::cleanPath(QDir().absoluteFilePath(path)), dataset, split});
  }
  if (found.empty()) throw Error(refusal);
  return found;
}

}  // namespace asnmf
