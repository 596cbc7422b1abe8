#include "core/study_file/migrations.h"

#include <QJsonArray>

#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/io/options/import_options.h"
#include "core/study_file/request_json.h"
#include "core/study_file/view_json.h"

namespace asnmf {
namespace {

// Replaces each object of the list `name`, if there is one.
template <class Change>
void changeEach(QJsonObject& parent, const QString& name, const Change& change) {
  if (!parent.contains(name)) return;
  parent[name] = json::arrayOf(json::list(parent, name, std::identity()), [&](QJsonObject entry) {
    change(entry);
    return entry;
  });
}

// Version 1 knew only the plain algorithms, tuned with 13 fits on a random tenth, and stored no requests.
class FromVersion1 {
 public:
  FromVersion1(const QJsonObject& study, const QDir& folder)
      : study_(study), isRanking_(json::text(study, "task") == "ranking") {
    QJsonObject settings = json::object(study_, "settings");
    for (const QString& model : kFactorisations) settings[model] = plain(model, settings[model].toObject());
    study_["settings"] = settings;
    study_["tuning"] = tuning(json::flag(study_, "tune"));
    // It read a file without the questions that are asked today.
    changeEach(study_, "data", [](QJsonObject& source) {
      ImportOptions options = importOptionsFromJson(json::object(source, "import"));
      options.acceptDoubts = true;
      source["import"] = toJson(options);
    });
    changeEach(study_, "outside", [&](QJsonObject& entry) {
      entry["name"] = outsideName(json::text(entry, "name"));
      entry["file_hash"] = hashToJson(hashOfFile(folder.absoluteFilePath(json::text(entry, "path"))));
    });
  }

  const QJsonObject& study() const { return study_; }

  void convertResults(QJsonObject& results, int dataset) const {
    const QString contentHash = json::text(json::object(results, "dataset"), "content_hash");
    addFilters(results, dataset);
    changeEach(results, "cells", [&](QJsonObject& cell) { convertCell(cell, dataset, contentHash); });
    changeEach(results, "paired_tests", [](QJsonObject& group) {
      changeEach(group, "comparisons", [](QJsonObject& test) {
        for (const char* side : {"first", "second"}) test[side] = outsideName(json::text(test, side));
      });
    });
    QJsonObject stability = json::object(results, "stability");
    changeEach(stability, "item_holdouts", [](QJsonObject& entry) { convertMeasurement(entry, "items"); });
    changeEach(stability, "churn", [](QJsonObject& entry) { convertMeasurement(entry, "split"); });
    if (stability.contains("rank_sweep"))
      stability["rank_sweep"] = convertedSweep(json::object(stability, "rank_sweep"));
    results["stability"] = stability;
  }

 private:
  static inline const QStringList kFactorisations{"as-nmf", "wmf", "sisa"};

  // It stored no account of the preprocessing. Until the data are read again, its filters stand in.
  void addFilters(QJsonObject& results, int dataset) const {
    const ImportOptions options = importOptionsFromJson(study_["data"][dataset]["import"].toObject());
    QStringList filters;
    if (options.minValue)
      filters
          << QString("For ranking, only values of at least %1 count.").arg(formatExact(*options.minValue));
    for (const auto& [who, least] :
         {std::pair("Users", options.minUserInteractions), {"Items", options.minItemInteractions}}) {
      if (least > 0) filters << QString("%1 need at least %2.").arg(who, formatCount(least, "interaction"));
    }
    QJsonObject facts = json::object(results, "dataset");
    facts["preprocessing"] = QJsonArray::fromStringList(filters);
    results["dataset"] = facts;
  }

  // These names were free for outside models.
  static QString outsideName(const QString& name) {
    return QStringList{"ease", "item-knn", "rp3beta", "biases"}.contains(name) ? name + " (outside)" : name;
  }

  static QJsonObject plain(const QString& model, QJsonObject settings) {
    if (kFactorisations.contains(model)) settings["algorithm"] = "plain";
    return settings;
  }

  static QJsonObject resolved(const QString& model, QJsonObject settings, bool isRanking) {
    if (!kFactorisations.contains(model)) return settings;
    if (model == "as-nmf") settings["sparsity"] = 0;
    settings[isRanking ? "refit" : "centre"] = "no";
    if (isRanking) {
      settings["graph"] = 0;
      settings["popularity"] = 0;
    }
    return plain(model, settings);
  }

  static QJsonObject tuning(bool tuned) { return toJson(tuned ? Tuning{.budget = 13} : Tuning()); }

  // `conditions` are as version 1 stored them with a measurement.
  static QJsonObject request(const QJsonObject& key, const QJsonObject& conditions, const QString& part) {
    const QString model = outsideName(json::text(key, "model"));
    const bool tuned = json::flag(conditions, "tuned") && (model == "bpr" || kFactorisations.contains(model));
    return {{"model", model},
            {"rank", key["rank"]},
            {"seed", key["seed"]},
            {"rate", key["rate"]},
            {"settings", plain(model, json::object(conditions, "chosen_settings"))},
            {"tune", tuned},
            {"tuning", tuning(tuned)},
            {"content_hash", conditions["content_hash"]},
            {"task", conditions["task"]},
            {"part", part},
            {"split", conditions["split"]}};
  }

  void convertCell(QJsonObject& cell, int dataset, const QString& contentHash) const {
    const QString model = outsideName(json::text(cell, "model"));
    const QJsonObject settings = resolved(model, json::object(cell, "settings"), isRanking_);
    // The cell itself says what it was made with, in case the study around it has been edited.
    QJsonObject chosen = json::object(study_, "settings")[model].toObject();
    for (const QString& name : chosen.keys()) chosen[name] = settings[name];
    const bool nothingToTune = model == "bpr"
                                   ? chosen.contains("decay") && chosen.contains("step")
                                   : chosen.contains("lambda") && (!isRanking_ || chosen.contains("weight"));
    const bool hasTrials = !json::array(cell, "trials").isEmpty();
    cell["request"] = request(cell,
                              {{"content_hash", json::flag(cell, "out_of_date") ? "0" : contentHash},
                               {"task", study_["task"]},
                               {"split", study_["split"]},
                               {"tuned", hasTrials || (nothingToTune && json::flag(study_, "tune"))},
                               {"chosen_settings", chosen}},
                              "split");
    cell["ks"] = study_["ks"];

    QJsonObject resolution{{"rank", cell["rank"]}, {"settings", settings}};
    if (hasTrials) {
      resolution["trials"] = cell["trials"];
      changeEach(resolution, "trials", [&](QJsonObject& trial) {
        trial["rank"] = cell["rank"];
        trial["settings"] = resolved(model, json::object(trial, "settings"), isRanking_);
      });
      resolution["validation"] = withMeasure({{"split", "random"}, {"folds", 1}},
                                             isRanking_ ? Measure{Protocol::Full, Metric::Ndcg, 20}
                                                        : Measure{Protocol::Ratings, Metric::Rmse, 0});
    }
    cell["resolved"] = resolution;

    cell["file"] = QJsonObject{{"hash", "0"}, {"top_lists", false}};
    for (const QJsonObject& scores : json::list(study_, "outside", std::identity())) {
      const auto same = [&](const char* name) { return scores[name] == json::object(cell, "request")[name]; };
      if (scores["name"] == model && scores["dataset"] == dataset && same("rate") && same("seed") &&
          same("task") && same("split")) {
        cell["file"] = QJsonObject{{"hash", scores["file_hash"]}, {"top_lists", scores["top_lists"]}};
      }
    }
  }

  static void convertMeasurement(QJsonObject& entry, const QString& part) {
    const QJsonObject key = json::object(entry, "cell");
    const QJsonObject conditions = json::object(entry, "conditions");
    entry["request"] = request(key, conditions, part);
    entry["rank"] = key["rank"];
    entry["settings"] =
        resolved(json::text(key, "model"), json::object(entry, "settings"), conditions["task"] == "ranking");
  }

  static QJsonObject convertedSweep(QJsonObject sweep) {
    const QJsonObject conditions = json::object(sweep, "conditions");
    sweep["request"] =
        request({{"model", "as-nmf"}, {"rank", 0}, {"seed", sweep["seed"]}, {"rate", sweep["rate"]}},
                conditions, "split");
    changeEach(sweep, "ranks", [&](QJsonObject& swept) {
      for (const char* name : {"settings", "loss_settings"})
        swept[name] = resolved("as-nmf", json::object(swept, name), conditions["task"] == "ranking");
    });
    return sweep;
  }

  QJsonObject study_;
  bool isRanking_;
};

// Gives `saved` each member of `defaults` that it lacks.
QJsonObject completedWith(QJsonObject saved, const QJsonObject& defaults) {
  for (const QString& name : defaults.keys()) {
    if (!saved.contains(name)) saved[name] = defaults[name];
  }
  return saved;
}

void nameAfterRequest(QJsonObject& entry) {
  entry["name"] = json::text(json::object(entry, "request"), "model");
}

// Its certificate was empirical Bernstein, and its churn had no values for single users.
QJsonObject stabilityFromVersion2(QJsonObject stability) {
  changeEach(stability, "item_holdouts", [](QJsonObject& holdout) {
    const double top = json::number(holdout, "scale_top");
    holdout["bernstein"] = QJsonObject{{"ceiling", json::integer(holdout, "column_length") * top * top},
                                       {"values_off_scale", holdout.value("values_off_scale")}};
    holdout["values_off_scale"] = 0;
  });
  changeEach(stability, "churn", [](QJsonObject& churn) {
    churn["files"] = "0";
    changeEach(churn, "by_k", [](QJsonObject& atK) {
      for (const char* name : {"churn", "seed_churn"})
        atK[name] = QJsonObject{{"mean", atK.value(name)}, {"users", 0}, {"by_user", ""}};
    });
  });
  for (const char* list : {"item_holdouts", "churn"}) changeEach(stability, list, nameAfterRequest);
  return stability;
}

void convertVersion2(QJsonObject& saved) {
  saved["view"] = completedWith(json::object(saved, "view"), toJson(View()));
  QJsonObject study = completedWith(json::object(saved, "study"), {{"validation_percent", 0},
                                                                   {"variants", QJsonArray()},
                                                                   {"sweeps", QJsonArray()},
                                                                   {"rating_scale", QJsonValue()},
                                                                   {"time_fits", false}});
  changeEach(study, "data", [](QJsonObject& source) {
    source = completedWith(source, {{"validation_path", ""}, {"name", ""}});
  });
  changeEach(study, "outside", [](QJsonObject& scores) {
    scores["fit_seconds"] = QJsonValue::Null;
    scores["refit_hashes"] = QJsonObject();
  });
  // A JSON key that came too late was a warning, and is now a question.
  int dataset = 0;
  changeEach(study, "data", [&](QJsonObject& source) {
    const QStringList warnings =
        std::as_const(saved)["results"][dataset++]["dataset"]["warnings"].toVariant().toStringList();
    if (warnings.filter("too late to be read as a column").isEmpty()) return;
    ImportOptions options = importOptionsFromJson(json::object(source, "import"));
    options.acceptDoubts = true;
    source["import"] = toJson(options);
  });
  saved["study"] = study;
  changeEach(saved, "results", [version = saved["program_version"].toString()](QJsonObject& results) {
    changeEach(results, "cells", [&](QJsonObject& cell) {
      cell = completedWith(cell, {{"program_version", version}, {"instruction_set", ""}});
    });
    const QJsonObject facts = json::object(results, "dataset");
    results = completedWith(results, {{"fit_times", QJsonArray()}, {"earlier", ""}});
    results["dataset"] = completedWith(facts, {{"own_name", facts["name"]}});
    results["stability"] = stabilityFromVersion2(json::object(results, "stability"));
    for (const char* list : {"cells", "failures"}) changeEach(results, list, nameAfterRequest);
  });
}

}  // namespace

QJsonObject migrated(QJsonObject saved, const QDir& folder) {
  if (json::integer(saved, "format_version") == 1) {
    const FromVersion1 conversion(json::object(saved, "study"), folder);
    saved["study"] = conversion.study();
    int dataset = 0;
    changeEach(saved, "results",
               [&](QJsonObject& results) { conversion.convertResults(results, dataset++); });
  }
  if (json::integer(saved, "format_version") <= 2) convertVersion2(saved);
  return saved;
}

}  // namespace asnmf
