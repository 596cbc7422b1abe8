#include "core/report/common/result_csv.h"

#include <set>

#include "core/base/text.h"

namespace asnmf {
namespace {

std::optional<std::int64_t> ifItApplies(int value) {
  return value > 0 ? std::optional<std::int64_t>(value) : std::nullopt;
}

CsvWriter& writeKeyWithoutSeed(CsvWriter& csv, const QString& dataset, const Study& study,
                               const CellKey& key) {
  csv.text(dataset).text(nameOf(study.task)).text(nameOf(study.split)).text(key.model);
  csv.integer(ifItApplies(key.rate));
  return key.rank == kAutoRank ? csv.text(rankText(key.rank)) : csv.integer(ifItApplies(key.rank));
}

class ResultFiles {
 public:
  explicit ResultFiles(const Document& document) : document_(document), study_(document.study) {
    for (int dataset = 0; dataset < std::ssize(document.results); ++dataset) {
      const DatasetResults& results = document.results[dataset];
      std::set<CellKey> summarised;
      for (const CellKey& key : study_.cells(dataset)) {
        const CellResult* cell = results.current(key);
        if (cell == nullptr) continue;
        addCell(results.facts.name, key, *cell);
        if (summarised.insert({key.model, key.rate, key.rank, 0}).second) addSummary(results, key);
      }
      addComparisons(results);
    }
  }

  QMap<QString, QByteArray> files() const {
    QMap<QString, QByteArray> files{
        {"results.csv", results_.bytes()},   {"summary.csv", summary_.bytes()},
        {"bounds.csv", bounds_.bytes()},     {"timings.csv", timingsFile(document_)},
        {"settings.csv", settings_.bytes()}, {"comparisons.csv", comparisons_.bytes()}};
    if (study_.tune || hasTrials_) files["tuning.csv"] = tuning_.bytes();
    return files;
  }

 private:
  void addCell(const QString& dataset, const CellKey& key, const CellResult& cell) {
    const Resolution& resolved = cell.resolution;
    hasTrials_ = hasTrials_ || !resolved.trials.empty();
    const auto row = [&](CsvWriter& csv) -> CsvWriter& {
      return writeKey(csv, dataset, study_, withResolvedRank(key, cell));
    };
    for (const auto& [measure, score] : cell.scores) {
      writeMeasure(row(results_), measure).number(score.value).integer(score.usersScored).endRow();
    }

    for (auto setting = resolved.settings.begin(); setting != resolved.settings.end(); ++setting) {
      row(settings_).text(setting.key()).text(settingText(setting.value())).endRow();
    }
    for (int number = 1; const Trial& trial : resolved.trials) {
      Settings tried = trial.settings;
      if (trial.rank > 0) tried["rank"] = trial.rank;
      for (auto setting = tried.cbegin(); setting != tried.cend(); ++setting) {
        row(tuning_).integer(number).text(setting.key()).text(settingText(setting.value()));
        writeMeasure(tuning_, resolved.measure).number(trial.score).integer(trial.chosen ? 1 : 0).endRow();
      }
      ++number;
    }
    if (!cell.boundInputs) return;
    BoundInputs inputs = *cell.boundInputs;
    inputs.delta = document_.view.whatIf.delta;
    const Bounds bounds = paperBounds(inputs);
    row(bounds_).number(inputs.normX).integer(std::llround(inputs.users)).integer(std::llround(inputs.items));
    for (const double value : {inputs.normU, inputs.maxLoss, inputs.delta, inputs.risk, bounds.betaFixed,
                               bounds.betaUpdated, bounds.boundFixed, bounds.boundUpdated}) {
      bounds_.number(value);
    }
    bounds_.integer(inputs.rank).endRow();
  }

  void addSummary(const DatasetResults& results, const CellKey& key) {
    for (const auto& [measure, score] : results.current(key)->scores) {
      const auto [mean, margin, repeats] =
          results.summary(study_, key.model, {key.rate, key.rank}, measure)->estimate;
      writeMeasure(writeKeyWithoutSeed(summary_, results.facts.name, study_, key), measure).number(mean);
      for (const double side : {-1, 1})
        summary_.number(margin ? std::optional(mean + side * *margin) : std::nullopt);
      const char* over = !hasOneTestPart(study_.split) ? "repeats"
                         : repeats > 1                 ? "users-and-seeds"
                                                       : "users";
      summary_.integer(repeats).text(margin ? over : "").endRow();
    }
  }

  void addComparisons(const DatasetResults& results) {
    for (const auto& [group, tests] : results.tests) {
      for (const Comparison& test : tests.comparisons) {
        writeKeyWithoutSeed(comparisons_, results.facts.name, study_, {test.first, group.rate, group.rank});
        writeMeasure(comparisons_.integer(std::nullopt).text(test.second), test.measure);
        comparisons_.number(test.difference)
            .integer(test.users)
            .number(test.pValue)
            .number(test.adjustedPValue)
            .number(test.margin ? std::optional(test.difference - *test.margin) : std::nullopt)
            .number(test.margin ? std::optional(test.difference + *test.margin) : std::nullopt)
            .endRow();
      }
    }
  }

  const Document& document_;
  const Study& study_;
  bool hasTrials_ = false;
  CsvWriter results_ = keyedCsv({"protocol", "metric", "k", "value", "users_scored"});
  CsvWriter summary_{{"dataset", "task", "split", "model", "rate", "rank", "protocol", "metric", "k", "mean",
                      "low", "high", "repeats", "interval"}};
  CsvWriter bounds_ = keyedCsv({"norm_x", "users", "items", "norm_u", "max_loss", "delta", "risk",
                                "beta_fixed", "beta_updated", "bound_fixed", "bound_updated", "bound_rank"});
  CsvWriter settings_ = keyedCsv({"setting", "value"});
  CsvWriter comparisons_ = keyedCsv(
      {"other_model", "protocol", "metric", "k", "difference", "users", "p", "p_holm", "low", "high"});
  CsvWriter tuning_ =
      keyedCsv({"trial", "setting", "value", "protocol", "metric", "k", "validation_score", "chosen"});
};

}  // namespace

CsvWriter& writeMeasure(CsvWriter& csv, const Measure& measure, const QString& metricSuffix) {
  return csv.text(nameOf(measure.protocol))
      .text(nameOf(measure.metric) + metricSuffix)
      .integer(ifItApplies(measure.k));
}

CellKey withResolvedRank(CellKey key, const CellResult& cell) {
  key.rank = cell.resolution.rank;
  return key;
}

CsvWriter keyedCsv(const QStringList& further) {
  return CsvWriter(QStringList{"dataset", "task", "split", "model", "rate", "rank", "seed"} + further);
}

CsvWriter& writeKey(CsvWriter& csv, const QString& dataset, const Study& study, const CellKey& key) {
  return writeKeyWithoutSeed(csv, dataset, study, key).integer(key.seed);
}

QByteArray timingsFile(const Document& document, std::optional<RunTimes> run) {
  const Study& study = document.study;
  CsvWriter csv = keyedCsv({"fit_seconds", "evaluate_seconds", "alone_seconds", "version", "instruction_set",
                            "split_seconds", "search_seconds", "bound_seconds", "wall_cell", "wall_loading",
                            "wall_other", "wall_stability", "wall_writing"});
  const auto write = [&](bool isKnown, std::initializer_list<double> times) {
    for (const double seconds : times) csv.number(isKnown ? std::optional(seconds) : std::nullopt);
  };
  for (int dataset = 0; dataset < std::ssize(document.results); ++dataset) {
    const DatasetResults& results = document.results[dataset];
    for (const CellKey& key : study.cells(dataset)) {
      const CellResult* cell = results.current(key);
      if (cell == nullptr) continue;
      const FitTime* alone =
          key == study.shownCell(key.model) ? results.fitTimeOf(study, key.model) : nullptr;
      writeKey(csv, results.facts.name, study, withResolvedRank(key, *cell));
      write(study.modelOf(key.model) != nullptr, {cell->fitSeconds});
      csv.number(cell->evaluateSeconds)
          .number(alone != nullptr ? std::optional(alone->seconds) : std::nullopt);
      csv.text(cell->origin.version).text(cell->origin.instructionSet);
      write(cell->wallSeconds > 0,
            {cell->splitSeconds, cell->searchSeconds, cell->boundSeconds, cell->wallSeconds});
      const RunTimes times = run.value_or(RunTimes());
      write(run.has_value(), {times.loading, times.other, times.stability, times.writing});
      run.reset();
      csv.endRow();
    }
  }
  return csv.bytes();
}

QMap<QString, QByteArray> resultFiles(const Document& document) {
  return ResultFiles(document).files();
}

}  // namespace asnmf
