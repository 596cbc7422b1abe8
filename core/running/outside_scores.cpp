#include "core/running/outside_scores.h"

#include <algorithm>
#include <utility>

#include "core/base/files.h"
#include "core/evaluation/evaluate.h"
#include "core/running/score_table.h"
#include "core/running/split_names.h"

namespace asnmf {
namespace {

std::int64_t countListed(const SparseMatrix& pairs, const SparseMatrix& scores) {
  std::int64_t count = 0;
  for (Index user = 0; user < pairs.rows(); ++user)
    count += std::ranges::count_if(pairs.row(user).indices,
                                   [&](Index item) { return scores.row(user).contains(item); });
  return count;
}

// A file that leaves out what its model was trained on betrays its split, whatever its name: it lists many
// training pairs of this split, and none of that one.
void requireNoOtherSplit(const SparseMatrix& scores, const QString& path, const Dataset& dataset,
                         const Split& split, const Progress& progress) {
  constexpr std::int64_t kTooManyForChance = 20;
  const SparseMatrix reachable = split.test.filtered([&](Index user, std::int64_t entry) {
    return !scores.row(user).empty() && split.ranks(split.test.indices[entry]);
  });
  if (countListed(split.histories(), scores) < kTooManyForChance ||
      countListed(reachable, scores) == reachable.entries())
    return;
  const SplitSpec& own = split.spec;
  std::vector<SplitSpec> others;
  for (const SplitInfo& kind : allSplits())
    others.push_back({own.task, kind.value, own.rate > 0 ? own.rate : SplitSpec().rate, own.seed});
  for (std::uint64_t seed = 0; std::cmp_less(seed, Study().repeats) && !infoOf(own.kind).usesTimes; ++seed)
    others.push_back({own.task, own.kind, own.rate, seed});
  for (const SplitSpec& spec : others) {
    try {
      if (spec.kind == own.kind && spec.seed == own.seed) continue;
      const Split other = makeSplit(dataset, spec, progress);
      if (countListed(other.train.byUser, scores) + countListed(other.newHistories, scores) > 0) continue;
    } catch (const Error&) {
      continue;  // These data have no such split.
    }
    throw Error("By the pairs that it leaves out, " + otherSplitMessage(path,
                                                                        SplitName::of(spec, dataset.rules),
                                                                        SplitName::of(own, dataset.rules)));
  }
}

}  // namespace

ListedScorer readOutsideScores(const OutsideScores& outside, std::optional<Refit> refit,
                               const Dataset& dataset, const Split& split, const Progress& progress) {
  const SplitName ours = SplitName::of(split.spec, dataset.rules);
  SplitName theirs = SplitName::of(outside.split, {});
  // Names were checked when the files were added. Those that asnmf 1.3 or earlier added have no tag.
  if (const QString tag = SplitName::inFile(outside.path).tag; !tag.isEmpty()) theirs.tag = tag;
  const bool hasOtherData =
      outside.contentHash != 0 && outside.contentHash != DataHashes(dataset).ofSplit(split.spec.kind);
  if (outside.split.kind != split.spec.kind || outside.split.allowsSeen() != split.spec.allowsSeen() ||
      (hasOtherData && theirs.tag != ours.tag))
    throw Error(otherSplitMessage(outside.path, theirs, ours));
  if (hasOtherData) {
    throw Error(
        QString("The scores of %1 are for %2 before it changed, or as an earlier asnmf split it. Export the "
                "splits again, and add new scores.")
            .arg(outside.name, dataset.name));
  }
  const QString path = refit ? outside.refitPath(*refit) : outside.path;
  const std::uint64_t hash = refit ? outside.refitHashes.at(*refit) : outside.fileHash;
  SparseMatrix scores = readScoreTable(path, dataset, split, progress);
  if (hash != 0 && hashOfFile(path) != hash)
    throw Error(QString("%1 changed while the study was running.").arg(path));
  if (!refit) requireNoOtherSplit(scores, path, dataset, split, progress);
  return {split, std::move(scores), outside.topLists};
}

Scores evaluateOutside(const OutsideScores& outside, const Dataset& dataset, const Split& split,
                       const std::vector<int>& ks, const Progress& progress, std::optional<Protocol> only) {
  Scores scores = evaluateScores(split, readOutsideScores(outside, std::nullopt, dataset, split, progress),
                                 ks, progress, only);
  if (!scores.empty()) return scores;
  throw Error(
      QString("The rows of %1 allow no protocol on this split. %2")
          .arg(outside.path,
               !infoOf(split.train.task).ranksItems
                   ? "Every test pair needs a score."
                   : "Every scored user needs scores for their test items and sampled negatives, or for all "
                     "the trained items outside their history, or a list that is declared a top list."));
}

}  // namespace asnmf
