#include "core/study_file/study_file.h"

#include <QDir>
#include <QJsonDocument>

#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/version.h"
#include "core/study_file/migrations.h"
#include "core/study_file/results_json.h"
#include "core/study_file/view_json.h"

namespace asnmf {
namespace {

const QString kFormatName = "asnmf-study";

using PathMap = std::function<QString(const QString&)>;

DataSource withPaths(DataSource source, const PathMap& map) {
  if (source.path != kSamplePath) source.path = map(source.path);
  for (QString* path : {&source.testPath, &source.validationPath, &source.import.titlesPath}) {
    if (!path->isEmpty() && *path != kNone) *path = map(*path);
  }
  return source;
}

Study withPaths(Study study, const PathMap& map) {
  for (DataSource& source : study.data) source = withPaths(source, map);
  for (OutsideScores& scores : study.outside) scores.path = map(scores.path);
  return study;
}

QJsonObject studyToJson(const Study& study) {
  const auto source = [](const DataSource& entry) {
    return QJsonObject{{"path", entry.path},
                       {"test_path", entry.testPath},
                       {"import", toJson(entry.import)},
                       {"validation_path", entry.validationPath},
                       {"name", entry.name}};
  };
  const auto outside = [](const OutsideScores& entry) {
    QJsonObject refits;
    for (const auto& [refit, hash] : entry.refitHashes) refits[nameOf(refit)] = hashToJson(hash);
    return QJsonObject{{"name", entry.name},
                       {"path", entry.path},
                       {"dataset", entry.dataset},
                       {"task", nameOf(entry.split.task)},
                       {"split", nameOf(entry.split.kind)},
                       {"rate", entry.split.rate},
                       {"seed", static_cast<int>(entry.split.seed)},
                       {"top_lists", entry.topLists},
                       {"content_hash", hashToJson(entry.contentHash)},
                       {"file_hash", hashToJson(entry.fileHash)},
                       {"refit_hashes", refits},
                       {"fit_seconds", json::orNull(entry.fitSeconds)}};
  };
  const auto variant = [](const Variant& entry) {
    return QJsonObject{{"name", entry.name}, {"model", entry.model}, {"rank", entry.rank}};
  };
  const auto sweep = [](const Sweep& entry) {
    return QJsonObject{{"model", entry.model},
                       {"setting", entry.setting},
                       {"values", QJsonArray::fromVariantList(entry.values)}};
  };
  QJsonObject settings;
  for (const auto& [model, chosen] : study.settings) settings[model] = QJsonObject::fromVariantMap(chosen);
  return {{"data", json::arrayOf(study.data, source)},
          {"task", nameOf(study.task)},
          {"split", nameOf(study.split)},
          {"cold_items", nameOf(study.coldItems)},
          {"models", QJsonArray::fromStringList(study.models)},
          {"rates", json::arrayOf(study.rates)},
          {"ranks", json::arrayOf(study.ranks)},
          {"ks", json::arrayOf(study.ks)},
          {"chart_rate", study.chartRate},
          {"chart_rank", study.chartRank},
          {"seed", study.seed},
          {"repeats", study.repeats},
          {"tune", study.tune},
          {"tuning", toJson(study.tuning)},
          {"settings", settings},
          {"validation_percent", study.validationPercent},
          {"variants", json::arrayOf(study.variants, variant)},
          {"sweeps", json::arrayOf(study.sweeps, sweep)},
          {"time_fits", study.timesFits},
          {"rating_scale", study.ratingScale ? QJsonValue(toJson(*study.ratingScale)) : QJsonValue()},
          {"outside", json::arrayOf(study.outside, outside)}};
}

Study studyOf(const QJsonObject& saved) {
  Study study;
  study.data = json::list(saved, "data", [](const QJsonObject& entry) {
    return DataSource{json::text(entry, "path"), json::text(entry, "test_path"),
                      importOptionsFromJson(json::object(entry, "import")),
                      json::text(entry, "validation_path"), json::text(entry, "name")};
  });
  study.task = parseName<Task>(json::text(saved, "task"), "task");
  study.split = parseName<SplitKind>(json::text(saved, "split"), "split");
  study.coldItems = coldItemsIn(saved);
  study.models = json::texts(saved, "models");
  study.rates = json::integers(saved, "rates");
  study.ranks = json::integers(saved, "ranks");
  study.ks = json::integers(saved, "ks");
  study.chartRate = json::integer(saved, "chart_rate");
  study.chartRank = json::integer(saved, "chart_rank");
  study.seed = json::integer(saved, "seed");
  study.repeats = json::integer(saved, "repeats");
  study.tune = json::flag(saved, "tune");
  study.tuning = tuningFromJson(json::object(saved, "tuning"));
  const QJsonObject settings = json::object(saved, "settings");
  for (const QString& model : settings.keys())
    study.settings[model] = settingsFromJson(json::object(settings, model));
  study.outside = json::list(saved, "outside", [](const QJsonObject& entry) {
    const SplitSpec split{parseName<Task>(json::text(entry, "task"), "task"),
                          parseName<SplitKind>(json::text(entry, "split"), "split"),
                          json::integer(entry, "rate"),
                          static_cast<std::uint64_t>(json::count(entry, "seed"))};
    OutsideScores scores{json::text(entry, "name"),       json::text(entry, "path"),
                         json::integer(entry, "dataset"), split,
                         json::flag(entry, "top_lists"),  hashIn(entry, "content_hash"),
                         hashIn(entry, "file_hash"),      json::numberOrNull(entry, "fit_seconds")};
    const QJsonObject refits = json::object(entry, "refit_hashes");
    for (const QString& name : refits.keys())
      scores.refitHashes[parseName<Refit>(name, "refit")] = hashIn(refits, name);
    return scores;
  });
  study.validationPercent = json::integer(saved, "validation_percent");
  study.variants = json::list(saved, "variants", [](const QJsonObject& entry) {
    return Variant{json::text(entry, "name"), json::text(entry, "model"), json::integer(entry, "rank")};
  });
  study.sweeps = json::list(saved, "sweeps", [](const QJsonObject& entry) {
    Sweep sweep{json::text(entry, "model"), json::text(entry, "setting"), {}};
    for (const QJsonValue value : json::array(entry, "values"))
      sweep.values += settingsFromJson({{"values", value}}).first();
    return sweep;
  });
  study.onlyProtocol = onlyProtocolIn(saved);
  study.timesFits = json::flag(saved, "time_fits");
  if (!saved["rating_scale"].isNull()) study.ratingScale = rangeFromJson(json::object(saved, "rating_scale"));
  return study;
}

Document documentOf(const QJsonObject& saved, const QDir& folder) {
  Document document;
  document.study = withPaths(studyOf(json::object(saved, "study")), [&](const QString& path) {
    return QDir::cleanPath(folder.absoluteFilePath(path));
  });
  document.view = viewFromJson(json::object(saved, "view"));
  document.validate();
  int dataset = 0;
  document.results = json::list(saved, "results", [&](const QJsonObject& entry) {
    return resultsFromJson(entry, document.study, dataset++);
  });
  if (document.results.size() != document.study.data.size())
    throw Error("Its results do not match its datasets.");
  if (saved.contains("unfinished")) {
    const QJsonObject plan = json::object(saved, "unfinished");
    document.unfinished = MeasurementPlan{json::texts(plan, "measure"), json::integer(plan, "largest_rank")};
  }
  return document;
}

}  // namespace

bool isStudyPath(const QString& path) {
  return path.endsWith(".asnmf", Qt::CaseInsensitive);
}

DataSource absoluteSource(DataSource source) {
  return withPaths(std::move(source),
                   [](const QString& path) { return QDir::cleanPath(QDir().absoluteFilePath(path)); });
}

QString missingFileOf(const DataSource& source) {
  QString missing;
  withPaths(source, [&](const QString& path) {
    if (missing.isEmpty() && !QFileInfo::exists(path)) missing = path;
    return path;
  });
  return missing;
}

DataSource relocated(const DataSource& source, const QString& file) {
  const QFileInfo old(source.path);
  const QFileInfo found(file);
  const bool isInsideIt = found.fileName() != old.fileName() && found.dir().dirName() == old.fileName();
  const QFileInfo moved(isInsideIt ? found.path() : file);
  return withPaths(source, [&](const QString& path) {
    if (path == source.path) return moved.filePath();
    return QFileInfo::exists(path) ? path
                                   : QDir::cleanPath(moved.dir().filePath(old.dir().relativeFilePath(path)));
  });
}

QByteArray studyFileContent(const Document& document, const QString& folder) {
  const Study relative = withPaths(document.study, [&](const QString& file) {
    const QString fromStudy = QDir(QDir(folder).absolutePath()).relativeFilePath(file);
    return fromStudy == kSamplePath ? "./" + fromStudy : fromStudy;
  });
  QJsonObject saved{{"format", kFormatName},
                    {"format_version", kStudyFormatVersion},
                    {"program_version", programVersion()},
                    {"study", withOnlyProtocol(studyToJson(relative), relative.onlyProtocol)},
                    {"view", toJson(document.view)},
                    {"results", json::arrayOf(document.results, [](const DatasetResults& results) {
                       return toJson(results);
                     })}};
  if (const auto& plan = document.unfinished)
    saved["unfinished"] = QJsonObject{{"measure", QJsonArray::fromStringList(plan->names)},
                                      {"largest_rank", plan->largestRank}};
  return QJsonDocument(saved).toJson(QJsonDocument::Compact) + '\n';
}

void saveStudy(const Document& document, const QString& path) {
  writeFileAtomically(path, studyFileContent(document, QFileInfo(path).path()), FileKind::Study);
}

Document openStudy(const QString& path) {
  Document document = readStudy(path);
  protectInput(path, FileKind::Study);
  withPaths(document.study, [](const QString& input) {
    protectInput(input);
    return input;
  });
  for (const OutsideScores& scores : document.study.outside) {
    for (const QString& input : scores.paths()) protectInput(input);
  }
  return document;
}

Document readStudy(const QString& path) {
  QJsonParseError syntax{};
  const QJsonObject saved = QJsonDocument::fromJson(readWholeFile(path), &syntax).object();
  if (syntax.error != QJsonParseError::NoError) {
    throw Error(QString("%1 is damaged, or is no study: %2 at byte %3.")
                    .arg(path, syntax.errorString(), QString::number(syntax.offset)));
  }
  if (saved["format"] != kFormatName) throw Error(QString("%1 is not an asnmf study.").arg(path));
  if (saved["format_version"].toDouble() > kStudyFormatVersion) {
    throw Error(
        QString("%1 was saved by a newer asnmf (%2) than this one (%3). Update the program to open it.")
            .arg(path, saved["program_version"].toString(), programVersion()));
  }
  try {
    const QDir folder = QFileInfo(path).absoluteDir();
    return documentOf(migrated(saved, folder), folder);
  } catch (const Error& error) {
    throw Error(QString("%1 is damaged. %2").arg(path, error.message()));
  }
}

}  // namespace asnmf
