#include "core/study_file/migrations.h"

#include <QJsonArray>

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/io/options/import_options.h"
#include "core/study_file/saved_fields.h"

namespace asnmf {
namespace {

template <class T>
T member(const QJsonObject& parent, const QString& name) {
  return fromJson<T>(parent[name], name);
}

QJsonObject part(const QJsonObject& parent, const QString& name) {
  return objectIn(parent[name], name);
}

// Replaces each object of the list `name`, if there is one.
template <class Change>
void changeEach(QJsonObject& parent, const QString& name, const Change& change) {
  if (!parent.contains(name)) return;
  QJsonArray changed;
  for (QJsonObject& entry : objectsIn(parent.value(name), name)) {
    change(entry);
    changed.append(entry);
  }
  parent[name] = changed;
}

// Gives `saved` each member of `defaults` that it lacks.
QJsonObject completedWith(QJsonObject saved, const QJsonObject& defaults) {
  for (const QString& name : defaults.keys()) {
    if (!saved.contains(name)) saved[name] = defaults[name];
  }
  return saved;
}

// Version 1 knew only the plain algorithms, tuned with 13 fits on a random tenth, and stored no requests.
class FromVersion1 {
 public:
  FromVersion1(const QJsonObject& study, const QDir& folder)
      : study_(study), isRanking_(member<QString>(study, "task") == "ranking") {
    QJsonObject settings = part(study_, "settings");
    for (const QString& model : kFactorisations) settings[model] = plain(model, settings[model].toObject());
    study_["settings"] = settings;
    study_["tuning"] = tuning(member<bool>(study_, "tune"));
    // It read a file without the questions that are asked today.
    changeEach(study_, "data", [](QJsonObject& source) {
      ImportOptions options = importOptionsFromJson(part(source, "import"));
      options.acceptDoubts = true;
      source["import"] = toJson(options);
    });
    changeEach(study_, "outside", [&](QJsonObject& entry) {
      entry["file_hash"] = toJson(hashOfFile(folder.absoluteFilePath(member<QString>(entry, "path"))));
    });
  }

  const QJsonObject& study() const { return study_; }

  void convertResults(QJsonObject& results, int dataset) const {
    const QString contentHash = member<QString>(part(results, "dataset"), "content_hash");
    addFilters(results, dataset);
    changeEach(results, "cells", [&](QJsonObject& cell) { convertCell(cell, dataset, contentHash); });
    QJsonObject stability = part(results, "stability");
    changeEach(stability, "item_holdouts", [](QJsonObject& entry) { convertMeasurement(entry, "items"); });
    changeEach(stability, "churn", [](QJsonObject& entry) { convertMeasurement(entry, "split"); });
    if (stability.contains("rank_sweep"))
      stability["rank_sweep"] = convertedSweep(part(stability, "rank_sweep"));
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
    QJsonObject facts = part(results, "dataset");
    facts["preprocessing"] = QJsonArray::fromStringList(filters);
    results["dataset"] = facts;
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

  static QJsonValue tuning(bool tuned) { return toJson(tuned ? Tuning{.budget = 13} : Tuning()); }

  // `conditions` are as version 1 stored them with a measurement.
  static QJsonObject request(const QJsonObject& key, const QJsonObject& conditions,
                             const QString& trainedOn) {
    const QString model = member<QString>(key, "model");
    const bool tuned =
        member<bool>(conditions, "tuned") && (model == "bpr" || kFactorisations.contains(model));
    return {{"model", model},
            {"rank", key["rank"]},
            {"seed", key["seed"]},
            {"rate", key["rate"]},
            {"settings", plain(model, part(conditions, "chosen_settings"))},
            {"tune", tuned},
            {"tuning", tuning(tuned)},
            {"content_hash", conditions["content_hash"]},
            {"task", conditions["task"]},
            {"part", trainedOn},
            {"split", conditions["split"]}};
  }

  void convertCell(QJsonObject& cell, int dataset, const QString& contentHash) const {
    const QString model = member<QString>(cell, "model");
    const QJsonObject settings = resolved(model, part(cell, "settings"), isRanking_);
    // The cell itself says what it was made with, in case the study around it has been edited.
    QJsonObject chosen = part(study_, "settings")[model].toObject();
    for (const QString& name : chosen.keys()) chosen[name] = settings[name];
    const bool nothingToTune = model == "bpr"
                                   ? chosen.contains("decay") && chosen.contains("step")
                                   : chosen.contains("lambda") && (!isRanking_ || chosen.contains("weight"));
    const bool hasTrials = !listIn(cell.value("trials"), "trials").isEmpty();
    cell["request"] = request(cell,
                              {{"content_hash", member<bool>(cell, "out_of_date") ? "0" : contentHash},
                               {"task", study_["task"]},
                               {"split", study_["split"]},
                               {"tuned", hasTrials || (nothingToTune && member<bool>(study_, "tune"))},
                               {"chosen_settings", chosen}},
                              "split");
    cell["ks"] = study_["ks"];

    QJsonObject resolution{{"rank", cell["rank"]}, {"settings", settings}};
    if (hasTrials) {
      resolution["trials"] = cell["trials"];
      changeEach(resolution, "trials", [&](QJsonObject& trial) {
        trial["rank"] = cell["rank"];
        trial["settings"] = resolved(model, part(trial, "settings"), isRanking_);
      });
      const Measure measure = isRanking_ ? Measure{Protocol::Full, Metric::Ndcg, 20}
                                         : Measure{Protocol::Ratings, Metric::Rmse, 0};
      resolution["validation"] =
          completedWith(toJson(measure).toObject(), {{"split", "random"}, {"folds", 1}});
    }
    cell["resolved"] = resolution;

    cell["file"] = QJsonObject{{"hash", "0"}, {"top_lists", false}};
    for (const QJsonObject& scores : objectsIn(study_["outside"], "outside")) {
      const auto same = [&](const char* name) { return scores[name] == part(cell, "request")[name]; };
      if (scores["name"] == model && scores["dataset"] == dataset && same("rate") && same("seed") &&
          same("task") && same("split")) {
        cell["file"] = QJsonObject{{"hash", scores["file_hash"]}, {"top_lists", scores["top_lists"]}};
      }
    }
  }

  static void convertMeasurement(QJsonObject& entry, const QString& trainedOn) {
    const QJsonObject key = part(entry, "cell");
    const QJsonObject conditions = part(entry, "conditions");
    entry["request"] = request(key, conditions, trainedOn);
    entry["rank"] = key["rank"];
    entry["settings"] =
        resolved(member<QString>(key, "model"), part(entry, "settings"), conditions["task"] == "ranking");
  }

  static QJsonObject convertedSweep(QJsonObject sweep) {
    const QJsonObject conditions = part(sweep, "conditions");
    sweep["request"] =
        request({{"model", "as-nmf"}, {"rank", 0}, {"seed", sweep["seed"]}, {"rate", sweep["rate"]}},
                conditions, "split");
    changeEach(sweep, "ranks", [&](QJsonObject& swept) {
      for (const char* name : {"settings", "loss_settings"})
        swept[name] = resolved("as-nmf", part(swept, name), conditions["task"] == "ranking");
    });
    return sweep;
  }

  QJsonObject study_;
  bool isRanking_;
};

// A file without a rule for cold items is of asnmf 1.0, which scored them.
void completeRequest(QJsonObject& entry) {
  entry["request"] =
      completedWith(part(entry, "request"), {{"validation_percent", 0}, {"cold_items", "scored"}});
  entry["name"] = member<QString>(part(entry, "request"), "model");
}

// Its certificate was empirical Bernstein, and its churn had no values for single users.
QJsonObject stabilityFromVersion2(QJsonObject stability) {
  changeEach(stability, "item_holdouts", [](QJsonObject& holdout) {
    const double top = member<double>(holdout, "scale_top");
    holdout["bernstein"] = QJsonObject{{"ceiling", member<int>(holdout, "column_length") * top * top},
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
  for (const char* list : {"item_holdouts", "churn"}) changeEach(stability, list, completeRequest);
  if (QJsonObject sweep = stability.value("rank_sweep").toObject(); !sweep.isEmpty()) {
    completeRequest(sweep);
    stability["rank_sweep"] = sweep;
  }
  return stability;
}

void convertVersion2(QJsonObject& saved) {
  saved["view"] = completedWith(part(saved, "view"), toJson(View()).toObject());
  saved["study"] = completedWith(part(saved, "study"), {{"cold_items", "scored"}});
  changeEach(saved, "results", [version = saved["program_version"].toString()](QJsonObject& results) {
    changeEach(results, "cells", [&](QJsonObject& cell) {
      cell = completedWith(
          cell, {{"program_version", version}, {"instruction_set", ""}, {"few_negatives_share", 0}});
    });
    const QJsonObject facts = part(results, "dataset");
    results = completedWith(results, {{"failures", QJsonArray()}});
    results["dataset"] = completedWith(facts, {{"own_name", facts["name"]}});
    results["stability"] = stabilityFromVersion2(part(results, "stability"));
    for (const char* list : {"cells", "failures"}) changeEach(results, list, completeRequest);
  });
}

void convertHoldout(QJsonObject& holdout) {
  if (!holdout.contains("trials")) return;
  QJsonObject replacements;
  for (const char* name : {"trials", "refit_spread", "beta_measured"})
    replacements[name] = holdout.take(name);
  holdout["replacements"] = replacements;
}

void convertChurn(QJsonObject& churn) {
  QJsonArray ks;
  QJsonArray values;
  for (const QJsonObject& atK : objectsIn(churn.take("by_k"), "by_k")) {
    ks.append(atK["k"]);
    for (const char* refit : {"churn", "seed_churn"}) {
      if (atK.contains(refit))
        values.append(completedWith(part(atK, refit), {{"refit", refit}, {"k", atK["k"]}}));
    }
  }
  churn["ks"] = ks;
  churn["values"] = values;
}

// It kept each kind of result in a list of its own for each dataset, the newest first.
void convertVersion3(QJsonObject& saved) {
  QJsonArray store;
  const auto add = [&](const QJsonValue& list, const char* kind, void (*convert)(QJsonObject&) = nullptr) {
    if (list.isUndefined()) return;
    std::vector<QJsonObject> entries = objectsIn(list.isObject() ? QJsonArray{list} : list, kind);
    for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
      if (convert != nullptr) convert(*entry);
      store.append(completedWith(*entry, {{"kind", kind}}));
    }
  };
  changeEach(saved, "results", [&](QJsonObject& results) {
    const QJsonValue earlier =
        results.value("earlier") == "" ? QJsonValue() : uncompressedJson(results.value("earlier"));
    const QJsonObject stability = part(results, "stability");
    results["earlier_pairs"] = earlier["pairs"].toArray();
    add(earlier["cells"], CellResult::kKind);
    add(results.value("fit_times"), FitTime::kKind);
    for (const QString prefix : {"earlier_", ""}) {
      add(stability[prefix + "item_holdouts"], ItemHoldout::kKind, convertHoldout);
      add(stability[prefix + "churn"], Churn::kKind, convertChurn);
    }
    add(stability["rank_sweep"], RankSweep::kKind);
  });
  saved["store"] = store;
}

// A model's name can be any value or key outside the data's description. An intact result stays so.
QJsonValue renamed(const QJsonValue& saved, const QString& name, const QString& newName) {
  if (saved.isArray()) {
    QJsonArray entries;
    for (const QJsonValue entry : saved.toArray()) entries.append(renamed(entry, name, newName));
    return entries;
  }
  if (!saved.isObject()) return saved == name ? newName : saved;
  QJsonObject old = saved.toObject();
  const QJsonValue checksum = old.take("checksum");
  QJsonObject members;
  for (const QString& key : old.keys()) {
    const QJsonValue value = key == "earlier" ? uncompressedJson(old.value(key)) : old.value(key);
    members[key == name ? newName : key] =
        key == "data" || key == "dataset" ? value : renamed(value, name, newName);
  }
  members.insert("checksum", checksum == toJson(digest(old)) ? toJson(digest(members)) : checksum);
  return members;
}

// The user's own model may have a name that a built-in one has got since.
void freeBuiltInNames(QJsonObject& saved) {
  const QJsonObject study = saved.value("study").toObject();
  for (const auto& [list, suffix] :
       {std::pair("outside", " (outside)"), {"variants", " (variant)"}, {"commands", " (command)"}}) {
    for (const QJsonValue entry : study[list].toArray()) {
      const QString name = entry["name"].toString();
      if (findModel(name) != nullptr && !study["models"].toArray().contains(name))
        saved = renamed(saved, name, name + suffix).toObject();
    }
  }
}

}  // namespace

QJsonObject migrated(QJsonObject saved, const QDir& folder) {
  freeBuiltInNames(saved);
  if (member<int>(saved, "format_version") == 1) {
    const FromVersion1 conversion(part(saved, "study"), folder);
    saved["study"] = conversion.study();
    int dataset = 0;
    changeEach(saved, "results",
               [&](QJsonObject& results) { conversion.convertResults(results, dataset++); });
  }
  if (member<int>(saved, "format_version") <= 2) convertVersion2(saved);
  if (member<int>(saved, "format_version") <= 3) convertVersion3(saved);
  return saved;
}

}  // namespace asnmf
