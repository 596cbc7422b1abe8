#include "core/running/split_files.h"

#include <QDir>

#include <algorithm>
#include <cmath>

#include "core/base/csv.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/evaluation/predictor.h"
#include "core/evaluation/protocols.h"
#include "core/running/refits.h"

namespace asnmf {
namespace {

// About 2 GB of text.
constexpr std::int64_t kMostScoreRows = 60'000'000;

void writePairs(const Dataset& dataset, const SparseMatrix& part, const Events& events, Task task,
                const QString& path, const Progress& progress, CsvText ids) {
  const PairRows rows(dataset);
  CsvWriter csv(rows.header(), ids);
  const auto writeIds = [&](Index user, Index item) {
    csv.text(dataset.users.text(user)).text(dataset.items.text(item));
  };
  rows.write(csv, part, events, task, writeIds, progress);
  writeFileAtomically(path, csv.bytes());
}

void writeNegatives(const Dataset& dataset, const Split& split, const QString& path, const Progress& progress,
                    CsvText ids) {
  CsvWriter csv({"user", "item"}, ids);
  const NegativeSampler sampler(split);
  for (const Index user : scoredUsers(split)) {
    progress.check();
    const QString id = dataset.users.text(user);
    std::vector<Index> negatives = sampler.draw(user);
    std::ranges::sort(negatives);
    for (const Index item : negatives) csv.text(id).text(dataset.items.text(item)).endRow();
  }
  writeFileAtomically(path, csv.bytes());
}

std::vector<Index> itemsToScore(const Split& split, Index user, WithRefits refits) {
  const SparseRow tested = split.test.row(user);
  const SparseRow trained = split.histories().row(user);
  const bool isRanking = infoOf(split.train.task).ranksItems;
  const bool hasList = !trained.empty() && (refits == WithRefits::Yes || (isRanking && !tested.empty()));
  if (!hasList && !isRanking) return {tested.indices.begin(), tested.indices.end()};
  std::vector<Index> items;
  for (Index item = 0; item < split.train.items() && hasList; ++item) {
    if (!split.hidden().row(user).contains(item)) items.push_back(item);
  }
  return items;
}

// Predicted ratings that are clipped to the scale would tie in a list. Reading clips them again.
void undoClipping(std::vector<ScoreRequest>& predicted, const Split& split, const FittedModel& model,
                  const Progress& progress) {
  std::vector<ScoreRequest> raw = predicted;
  const FittedPtr foldedIn =
      split.hasNewUsers() ? model.forNewUsers(split.train, split.newHistories, progress) : nullptr;
  (foldedIn ? *foldedIn : model).score(raw, progress);
  for (std::size_t request = 0; request < raw.size(); ++request) {
    auto& [user, items, scores] = predicted[request];
    for (std::size_t j = 0; j < items.size(); ++j) {
      const float unclipped = raw[request].scores[j] + split.train.offset();
      // A test pair keeps a mean that stands in for an untrained user or item.
      if (!split.test.row(user).contains(items[j]) ||
          scores[j] == std::clamp(unclipped, split.train.lowest, split.train.highest))
        scores[j] = unclipped;
    }
  }
}

void writeScores(const Dataset& dataset, const std::vector<ScoreRequest>& answers, const QString& path,
                 const Progress& progress, CsvText ids) {
  CsvWriter csv({"user", "item", "score"}, ids);
  for (const auto& [user, items, scores] : answers) {
    progress.check();
    const QString id = dataset.users.text(user);
    for (std::size_t j = 0; j < items.size(); ++j) {
      if (std::isnan(scores[j])) continue;
      csv.text(id).text(dataset.items.text(items[j])).number(shortestDouble(scores[j])).endRow();
    }
  }
  writeFileAtomically(path, csv.bytes());
}

}  // namespace

void writeSplitFiles(const Study& study, const Dataset& dataset, Trainer& trainer, const QString& folder,
                     const Progress& progress, CsvText ids, WithRefits refits) {
  createFolder(folder);
  CsvWriter items({"item"}, ids);
  for (Index item = 0; item < dataset.items.size(); ++item) items.text(dataset.items.text(item)).endRow();
  writeFileAtomically(QDir(folder).filePath("items.csv"), items.bytes());

  std::int64_t done = 0;
  for (const int rate : study.allRates()) {
    for (const int seed : study.seeds()) {
      const QString stem = SplitName::of(study.splitSpec(rate, seed), dataset.rules).stem();
      progress.report("Writing the split " + stem, done++, std::ssize(study.allRates()) * study.repeats);
      const auto path = [&](const char* part) {
        return QDir(folder).filePath(QString("%1-%2.csv").arg(part, stem));
      };
      const auto write = [&](const char* name, const SparseMatrix& part, const Events& events = {}) {
        writePairs(dataset, part, events, study.task, path(name), progress, ids);
      };
      const auto split = trainer.split(dataset, study.splitSpec(rate, seed), progress);
      write("train", split->train.byUser, split->train.events);
      if (refits == WithRefits::Yes)
        write("reduced", withoutOnePercent(split->train, seed).byUser, split->train.events);
      write("test", split->test, split->testEvents);
      const Split validation = wholeValidationSplit(dataset, split->train, split->spec,
                                                    study.sizesValidation() ? study.validationPercent : 0);
      write("validation", validation.test, validation.testEvents);
      if (split->hasNewUsers()) write("history", split->newHistories);
      if (validation.hasNewUsers()) write("validation-history", validation.newHistories);
      if (!usesValues(study.task)) writeNegatives(dataset, *split, path("negatives"), progress, ids);
    }
  }
}

void writeScoreFile(const Study& study, const Dataset& dataset, const CellKey& key, Trainer& trainer,
                    const QString& path, const Progress& progress, CsvText ids, WithRefits refits) {
  const std::int64_t rows = std::int64_t{dataset.users.size()} * dataset.items.size();
  if ((infoOf(study.task).ranksItems || refits == WithRefits::Yes) && rows > kMostScoreRows) {
    throw Error(QString("Every score of %1 would take %2 rows, and the limit is %3.")
                    .arg(dataset.name, formatCount(rows), formatCount(kMostScoreRows)));
  }
  progress.report(QString("Scoring the split %1 with %2")
                      .arg(SplitName::of(study.splitSpec(key.rate, key.seed), dataset.rules).stem(),
                           modelLabel(key.model)));
  const auto split = trainer.split(dataset, study.splitSpec(key.rate, key.seed), progress);
  const FitRequest request = study.fitRequest(dataset, key);
  const auto trained = trainer.fit(dataset, request, nullptr, progress.silent());
  std::vector<ScoreRequest> requests;
  requests.reserve(dataset.users.size());
  for (Index user = 0; user < dataset.users.size(); ++user)
    requests.push_back({user, itemsToScore(*split, user, refits)});
  const auto write = [&](const Split& seen, const FittedModel& model, const QString& file) {
    Predictor(seen, model, progress).score(requests, progress);
    if (!infoOf(study.task).ranksItems && refits == WithRefits::Yes)
      undoClipping(requests, seen, model, progress);
    writeScores(dataset, requests, file, progress, ids);
  };
  write(*split, *trained->model, path);
  if (refits == WithRefits::No) return;
  for (const Refit refit : kRefits) {
    withRefit(
        refit, *split, request, trained->resolution, progress.silent(),
        [&](const Split& seen, const FittedModel& model) { write(seen, model, refitPathOf(path, refit)); });
  }
}

}  // namespace asnmf
