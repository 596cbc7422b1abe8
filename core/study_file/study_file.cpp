#include "core/study_file/study_file.h"

#include <QDir>
#include <QJsonDocument>

#include "core/base/version.h"
#include "core/study_file/migrations.h"
#include "core/study_file/saved_fields.h"

namespace asnmf {
namespace {

const QString kFormatName = "asnmf-study";

using PathMap = std::function<QString(const QString&)>;

bool isBuiltIn(const QString& path) {
  return path == kSamplePath || path == kImageSamplePath;
}

DataSource withPaths(DataSource source, const PathMap& map) {
  if (!isBuiltIn(source.path)) source.path = map(source.path);
  for (QString* path :
       {&source.testPath, &source.validationPath, &source.import.titlesPath, &source.import.labelsPath}) {
    if (!path->isEmpty() && *path != kNone) *path = map(*path);
  }
  return source;
}

Study withPaths(Study study, const PathMap& map) {
  for (DataSource& source : study.data) source = withPaths(source, map);
  for (OutsideScores& scores : study.outside) scores.path = map(scores.path);
  for (Command& command : study.commands) {
    command.folder = map(command.folder);
    for (ScriptFile& file : command.files) file.path = map(file.path);
  }
  return study;
}

QJsonObject sealed(QJsonObject entry) {
  entry["checksum"] = toJson(digest(entry));
  return entry;
}

// Null for a result that was altered since it was sealed, and so has to be computed again.
ResultPtr resultIfIntact(Result result, QJsonObject entry) {
  const auto checksum = fromJson<std::optional<std::uint64_t>>(entry.take("checksum"), "checksum");
  return checksum && checksum != digest(entry) ? nullptr : std::make_shared<const Result>(std::move(result));
}

// The rest of a key is in its request.
QJsonObject withKey(const QJsonValue& entry, const CellKey& key) {
  QJsonObject saved = entry.toObject();
  saved["name"] = key.model;
  if (!key.sweptSetting.isEmpty())
    saved["swept"] = QJsonObject{{"setting", key.sweptSetting}, {"value", key.sweptValue}};
  return saved;
}

CellKey cellKeyOf(const QJsonValue& saved, const FitRequest& fit) {
  return {fromJson<QString>(saved["name"], "name"),
          fit.rate,
          fit.rank,
          fit.seed,
          saved["swept"]["setting"].toString(),
          saved["swept"]["value"].toString()};
}

QJsonObject writeResults(const DatasetResults& results) {
  QJsonArray cells;
  for (const auto& [key, cell] : results.cells) cells.append(sealed(withKey(toJson(*cell.result), key)));
  QJsonArray failures;
  for (const auto& [key, failure] : results.failures) failures.append(withKey(toJson(failure), key));
  return {{"dataset", toJson(results.facts)}, {"cells", cells}, {"failures", failures}};
}

DatasetResults readResults(const QJsonObject& saved, const Study& study, int dataset) {
  DatasetResults results;
  results.facts = fromJson<DatasetFacts>(saved["dataset"], "dataset");
  for (const QJsonObject& entry : objectsIn(saved["cells"], "cells")) {
    const ResultPtr result = resultIfIntact(fromJson<CellResult>(entry, "cells"), entry);
    if (!result) continue;
    results.store.put(result);
    const Cell cell{{result, &std::get<CellResult>(*result)}};
    const CellKey key = cellKeyOf(entry, cell.result->request.fit);
    // A stale stand-in has the key of the cell that it was copied from, and must not displace it.
    if (!results.cells.contains(key) ||
        cell.result->request == study.cellRequest(dataset, results.facts, key))
      results.cells[key] = cell;
  }
  for (const QJsonObject& entry : objectsIn(saved["failures"], "failures")) {
    const auto failure = fromJson<Failure>(entry, "failures");
    results.failures[cellKeyOf(entry, failure.request.fit)] = failure;
  }
  return results;
}

// The results that are no dataset's cells. Those that the study no longer asks for are compressed, since they
// can be many times the size of the others.
void writeStore(const Document& document, QJsonObject& saved) {
  const ResultStore inUse = document.resultsInUse();
  QJsonArray current;
  QJsonArray earlier;
  for (const ResultPtr& result : document.store().all()) {
    if (std::holds_alternative<HoldoutFailure>(*result)) continue;
    if (!inUse.at(ResultStore::keyOfResult(*result))) {
      // A fit can take megabytes, and is quickly made again.
      if (!std::holds_alternative<FittedParts>(*result)) earlier.append(toJson(*result));
    } else if (!std::holds_alternative<CellResult>(*result)) {
      current.append(sealed(toJson(*result).toObject()));
    }
  }
  saved["store"] = current;
  if (!earlier.isEmpty()) saved["earlier"] = compressedJson(earlier);
}

void requireFittingParts(const DatasetResults& results) {
  const DataMatrixPtr& matrix = results.facts.matrix.data;
  const auto isOfOtherSize = [&](const FittedParts* fit) {
    return fit->request.contentHash == results.facts.contentHash &&
           (fit->parts.rows() != matrix->featureCount() || fit->weights.rows() != matrix->sampleCount());
  };
  if (!matrix || std::ranges::any_of(results.store.all<FittedParts>(), isOfOtherSize))
    throw Error("Its parts do not match its matrix.");
}

Document documentOf(const QJsonObject& saved, const QDir& folder) {
  Document document{
      withPaths(fromJson<Study>(saved["study"], "study"),
                [&](const QString& path) { return QDir::cleanPath(folder.absoluteFilePath(path)); }),
      fromJson<View>(saved["view"], "view"),
      {},
      fromJson<std::optional<MeasurementPlan>>(saved["unfinished"], "unfinished")};
  document.validate();
  ResultStore store;
  for (const char* list : {"earlier", "store"}) {
    if (!saved.contains(list)) continue;
    for (const QJsonObject& entry : objectsIn(uncompressedJson(saved[list]), list)) {
      if (const ResultPtr result = resultIfIntact(fromJson<Result>(entry, list), entry)) store.put(result);
    }
  }
  const std::vector<QJsonObject> results = objectsIn(saved["results"], "results");
  if (results.size() != document.study.data.size()) throw Error("Its results do not match its datasets.");
  for (int dataset = 0; dataset < std::ssize(results); ++dataset)
    document.results.push_back(readResults(results[dataset], document.study, dataset));
  document.addResults(store);
  if (document.study.findsParts()) requireFittingParts(document.results.front());
  return document;
}

}  // namespace

DatasetPtr loadSavedDataset(const DataSource& source, std::uint64_t contentHash, const Progress& progress) {
  try {
    return loadDataset(source, progress);
  } catch (const ImportQuestion&) {
    DataSource accepted = source;
    accepted.import.acceptDoubts = true;
    DatasetPtr dataset = loadDataset(accepted, progress);
    if (dataset->contentHash != contentHash) throw;
    return dataset;
  }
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
    return isBuiltIn(fromStudy) ? "./" + fromStudy : fromStudy;
  });
  QJsonArray results;
  for (const DatasetResults& ofDataset : document.results) results.append(writeResults(ofDataset));
  QJsonObject saved{
      {"format", kFormatName},
      {"format_version", document.study.findsParts() ? kStudyFormatVersion : kRatingsFormatVersion},
      {"program_version", programVersion()},
      {"study", toJson(relative)},
      {"view", toJson(document.view)},
      {"results", results}};
  writeStore(document, saved);
  if (document.unfinished) saved["unfinished"] = toJson(document.unfinished);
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
    const QJsonObject current = migrated(saved, folder);
    Document document = documentOf(current, folder);
    if (saved["format_version"].toInt() <= 3) finishVersion3(current, document);
    return document;
  } catch (const Error& error) {
    throw Error(QString("%1 is damaged. %2").arg(path, error.message()));
  }
}

}  // namespace asnmf
