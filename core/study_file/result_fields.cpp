#include <algorithm>

#include "core/study_file/saved_fields.h"

namespace asnmf {

void fields(Fields& saved, DatasetFacts& facts) {
  saved("name", facts.name);
  saved("own_name", facts.ownName);
  saved("synthetic", facts.synthetic);
  saved("content_hash", facts.contentHash);
  saved.optional("events_hash", facts.eventsHash);
  saved("users", facts.users);
  saved("items", facts.items);
  saved("pairs", facts.pairs);
  saved("interactions", facts.interactions);
  saved.optional("preprocessing", facts.preprocessing);
  saved.optional("warnings", facts.warnings);
  saved.group("matrix", facts.matrix.data != nullptr, [&](Fields& matrix) { fields(matrix, facts.matrix); });
}

void fields(Fields& saved, Failure& failure) {
  fields(saved, failure.request);
  saved("message", failure.message);
}

void fields(Fields& saved, Trial& trial) {
  saved("rank", trial.rank);
  saved("settings", trial.settings);
  saved("score", trial.score);
  saved("chosen", trial.chosen);
}

void fields(Fields& saved, CurvePoint& point) {
  saved("iterations", point.iterations);
  saved("score", point.score);
}

void fields(Fields& saved, Resolution& resolution) {
  saved("rank", resolution.rank);
  saved("settings", resolution.settings);
  saved.optional("resolved_by", resolution.version);
  saved.optional("trials", resolution.trials);
  saved.group("validation", !resolution.trials.empty(), [&](Fields& validation) {
    fields(validation, resolution.measure);
    validation("split", resolution.validation);
    validation("folds", resolution.folds);
    validation.optional("curve", resolution.curve);
  });
}

void fields(Fields& saved, Score& score) {
  saved("value", score.value);
  saved("users_scored", score.usersScored);
  saved.optional("standard_error", score.standardError);
  saved.optional("groups", score.bySubset);
}

void fields(Fields& saved, SubsetLimits& limits) {
  std::vector longest(limits.longestHistory.begin(), limits.longestHistory.end());
  saved("shortest", limits.shortestHistory);
  saved("longest", longest);
  saved("head", limits.leastHeadCount);
  if (longest.size() != kQuarters) throw Error("A result does not have four quarters of users.");
  if (saved.isReading()) std::ranges::copy(longest, limits.longestHistory.begin());
}

// δ belongs to the view.
void fields(Fields& saved, BoundInputs& inputs) {
  saved("norm_x", inputs.normX);
  saved("rank", inputs.rank);
  saved("norm_u", inputs.normU);
  saved("users", inputs.users);
  saved("items", inputs.items);
  saved("max_loss", inputs.maxLoss);
  saved("risk", inputs.risk);
}

void fields(Fields& saved, UnitHistogram& histogram, const char* name = "parts") {
  saved(name, histogram.parts);
  if (saved.isReading() && (histogram.parts.size() < 2 || std::ranges::max(histogram.parts) == 0))
    throw Error(QString("\"%1\" is no histogram.").arg(name));
}

void fields(Fields& saved, CellResult& cell) {
  fields(saved, cell.request);
  saved("scores", cell.scores);
  saved("resolved", cell.resolution);
  saved.optional("bound_inputs", cell.boundInputs);
  saved("fallback_share", cell.coverage.untrainedShare);
  saved("few_negatives_share", cell.coverage.fewNegativesShare);
  saved.optional("group_limits", cell.coverage.limits);
  saved.optional("histograms", cell.histograms);
  saved("program_version", cell.origin.version);
  saved("instruction_set", cell.origin.instructionSet);
  saved("fit_seconds", cell.fitSeconds);
  saved("evaluate_seconds", cell.evaluateSeconds);
  saved.optional("split_seconds", cell.splitSeconds);
  saved.optional("search_seconds", cell.searchSeconds);
  saved.optional("bound_seconds", cell.boundSeconds);
  saved.optional("wall_seconds", cell.wallSeconds);
  const Model* model = findModel(cell.request.fit.model);
  if (saved.isReading() && model != nullptr && model->identity().usesRank && cell.resolution.rank < 1)
    throw Error(QString("A result of %1 has a rank below 1.").arg(model->identity().label));
}

void fields(Fields& saved, Comparison& test) {
  fields(saved, test.measure);
  saved("first", test.first);
  saved("second", test.second);
  saved("difference", test.difference);
  saved("users", test.users);
  saved("p", test.pValue);
  saved("p_holm", test.adjustedPValue);
  saved.optional("margin", test.margin);
}

void fields(Fields& saved, PairTests& tests) {
  saved("cells", tests.cellsKey);
  saved("comparisons", tests.comparisons);
}

void fields(Fields& saved, FitTime& time) {
  saved("request", time.request);
  saved("seconds", time.seconds);
  saved("threads", time.threads);
}

void fields(Fields& saved, LossSample& losses) {
  saved("count", losses.count);
  saved("mean", losses.mean);
  saved("variance", losses.variance);
}

void fields(Fields& saved, LossCertificate& certificate) {
  saved("ceiling", certificate.ceiling);
  saved("training_losses", certificate.training);
  fields(saved, certificate.headroom, "headroom");
}

void fields(Fields& saved, BernsteinInputs& inputs) {
  saved("ceiling", inputs.ceiling);
  saved("values_off_scale", inputs.valuesOffScale);
}

void fields(Fields& saved, Replacements& replacements) {
  saved("trials", replacements.trials);
  saved("refit_spread", replacements.refitSpread);
  saved("beta_measured", replacements.measuredBeta);
}

void fields(Fields& saved, ItemHoldout& holdout) {
  saved("request", holdout.request);
  fields(saved, holdout.resolution);
  saved("bound_inputs", holdout.inputs);
  saved("heldout_losses", holdout.heldOut);
  saved("loss_spread", holdout.lossSpread);
  saved.optional("scale", holdout.scale);
  saved("values_off_scale", holdout.valuesOffScale);
  saved.optional("certificate", holdout.certificate);
  saved.optional("bernstein", holdout.bernstein);
  saved.optional("replacements", holdout.replacements);
}

void fields(Fields& saved, HoldoutFailure& failure) {
  saved("request", failure.request);
  saved("message", failure.message);
}

void fields(Fields& saved, ListChurn& churn) {
  saved("mean", churn.mean);
  saved("users", churn.users);
  saved("by_user", churn.packed);
}

void fields(Fields& saved, ChurnKey& key) {
  saved("refit", key.refit);
  saved("k", key.k);
}

void fields(Fields& saved, Churn& churn) {
  saved("request", churn.request);
  saved("files", churn.filesKey);
  saved("ks", churn.ks);
  fields(saved, churn.resolution);
  saved("values", churn.values);
}

void fields(Fields& saved, Rung& rung) {
  saved("rank", rung.rank);
  saved("validation_score", rung.score);
  saved("margin", rung.margin);
  saved("settings", rung.settings);
  if (rung.rank < 1 || rung.margin < 0)
    throw Error("The rank sweep has a rank below 1 or a negative margin.");
}

void fields(Fields& saved, ValidationCurve& curve) {
  saved("request", curve.request);
  saved("measure", curve.measure);
  saved("ranks", curve.rungs);
  saved("reach", curve.reach);
  if (curve.rungs.empty()) throw Error("The rank curve has no ranks.");
}

void fields(Fields& saved, SweptRank& swept) {
  fields(saved, static_cast<Rung&>(swept));
  saved("train_loss", swept.trainLoss);
  saved("heldout_loss", swept.heldOutLoss);
  saved("agreement", swept.agreement);
  saved("live_factors", swept.liveFactors);
  saved("loss_settings", swept.lossSettings);
}

void fields(Fields& saved, RankSweep& sweep) {
  saved("request", sweep.request);
  saved("measure", sweep.measure);
  saved("item_rate", sweep.itemRate);
  saved("restarts", sweep.restarts);
  saved("planned_ranks", sweep.plannedRanks);
  saved("ranks", sweep.ranks);
  saved.optional("resolved_by", sweep.version);
  saved.optional("of_ladder", sweep.isOfLadder);
  if (sweep.ranks.empty() || sweep.restarts < 2 || sweep.itemRate < 1 || sweep.itemRate > 99)
    throw Error("The rank sweep has no ranks, fewer than two restarts, or an item rate outside 1 to 99.");
}

void fields(Fields& saved, Result& result) {
  QString kind = std::visit([](const auto& ofKind) { return ofKind.kKind; }, result);
  saved("kind", kind);
  const auto becomeKind = [&]<class... Kinds>(std::variant<Kinds...>& any) {
    return ((kind == Kinds::kKind && (any = Kinds(), true)) || ...);
  };
  if (saved.isReading() && !becomeKind(result))
    throw Error(QString("\"%1\" is no kind of result.").arg(kind));
  std::visit([&](auto& ofKind) { fields(saved, ofKind); }, result);
}

}  // namespace asnmf
