#include "core/study_file/saved_fields.h"

namespace asnmf {

void fields(Fields& saved, ImportOptions& options) {
  if (saved.isReading()) {
    options = importOptionsFromJson(saved.object());
  } else {
    saved.object() = toJson(options);
  }
}

void fields(Fields& saved, DataSource& source) {
  saved("path", source.path);
  saved("test_path", source.testPath);
  saved("import", source.import);
  saved.optional("validation_path", source.validationPath);
  saved.optional("name", source.name);
  saved.optional("is_matrix", source.isMatrix);
}

void fields(Fields& saved, OutsideScores& scores) {
  saved("name", scores.name);
  saved("path", scores.path);
  saved("dataset", scores.dataset);
  saved("task", scores.split.task);
  saved("split", scores.split.kind);
  saved("rate", scores.split.rate);
  auto seed = static_cast<std::int64_t>(scores.split.seed);
  saved("seed", seed);
  if (saved.isReading()) scores.split.seed = seed;
  saved("top_lists", scores.topLists);
  saved("content_hash", scores.contentHash);
  saved("file_hash", scores.fileHash);
  saved.optional("refit_hashes", scores.refitHashes);
  saved.optional("fit_seconds", scores.fitSeconds);
  saved.optional("seen", scores.split.seen);
}

void fields(Fields& saved, ScriptFile& file) {
  saved("named", file.named);
  saved("path", file.path);
  saved("hash", file.hash);
}

void fields(Fields& saved, Command& command) {
  saved("name", command.name);
  saved("words", command.words);
  saved("folder", command.folder);
  saved("files", command.files);
  saved("settings", command.settings);
}

void fields(Fields& saved, Variant& variant) {
  saved("name", variant.name);
  saved("model", variant.model);
  saved("rank", variant.rank);
}

void fields(Fields& saved, Sweep& sweep) {
  saved("model", sweep.model);
  saved("setting", sweep.setting);
  saved("values", sweep.values);
}

void fields(Fields& saved, PartsChoices& parts) {
  saved("loss", parts.loss);
  saved("surveys", parts.surveys);
  saved("ranks", parts.ranks);
}

void fields(Fields& saved, Study& study) {
  saved("data", study.data);
  saved("task", study.task);
  saved("split", study.split);
  saved("cold_items", study.coldItems);
  saved("models", study.models);
  saved("rates", study.rates);
  saved("ranks", study.ranks);
  saved("ks", study.ks);
  saved("chart_rate", study.chartRate);
  saved("chart_rank", study.chartRank);
  saved("seed", study.seed);
  saved("repeats", study.repeats);
  saved("tune", study.tune);
  saved("tuning", study.tuning);
  saved("settings", study.settings);
  saved("outside", study.outside);
  saved.optional("validation_percent", study.validationPercent);
  saved.optional("variants", study.variants);
  saved.optional("sweeps", study.sweeps);
  saved.optional("only_protocol", study.onlyProtocol);
  saved.optional("time_fits", study.timesFits);
  saved.optional("rating_scale", study.ratingScale);
  saved.optional("seen", study.seen);
  saved.optional("commands", study.commands);
  saved.optional("parts", study.parts);
}

void fields(Fields& saved, TableChoices& table) {
  saved("measures", table.measures);
  saved("decimals", table.decimals);
  saved("intervals", table.intervals);
  saved("left_out", table.leftOut);
}

void fields(Fields& saved, View& view) {
  saved("dataset", view.dataset);
  saved("metric", view.metric);
  saved("k_metric", view.kMetric);
  saved("protocol", view.protocol);
  saved("k", view.k);
  saved("line", view.line);
  saved("norm_x", view.whatIf.normX);
  saved("norm_u", view.whatIf.normU);
  saved("delta", view.whatIf.delta);
  saved.optional("analysed", view.analysed);
  saved("focus", view.focus);
  saved("order", view.order);
  saved("colours", view.colours);
  saved("table", view.table);
  saved("per_user_file", view.perUserFile);
  saved.optional("excluded_items", view.excludedItems);
  saved.optional("sample", view.sample);
  saved("width_mm", view.style.widthMm);
  saved("height_mm", view.style.heightMm);
  saved("dpi", view.style.dpi);
  saved("font_points", view.style.fontPoints);
  saved("hatched", view.style.hatched);
  saved("value_labels", view.style.valueLabels);
  saved("font", view.style.fontFamily);
  saved("headings", view.style.headings);
  saved("titles", view.titles);
  saved("x_titles", view.xTitles);
  saved("y_titles", view.yTitles);
}

void fields(Fields& saved, MeasurementPlan& plan) {
  saved("measure", plan.names);
  saved("largest_rank", plan.largestRank);
}

}  // namespace asnmf
