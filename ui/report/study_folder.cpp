#include "ui/report/study_folder.h"

#include <algorithm>

#include "core/base/file_stem.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/figures/table_formats.h"
#include "core/report/analysis/analysis_csv.h"
#include "core/report/common/citations.h"
#include "core/report/common/result_csv.h"
#include "core/report/stability/stability_report.h"
#include "core/report/study/study_report.h"
#include "core/study/borrowing.h"
#include "core/study_file/study_file.h"
#include "ui/charts/figure_file.h"
#include "ui/report/report_pdf.h"

namespace asnmf {
namespace {

using FolderPart = StudyFolder::Part;

const QString kUnfinishedStudy = "stability-unfinished.asnmf";

const QString kUnfinishedSet = "unfinished";

const QString kPerUserFile = "per-user.csv";

QString studyNameOf(FolderPart part) {
  return part == FolderPart::Comparison ? "study.asnmf" : "stability.asnmf";
}

QString reportNameOf(FolderPart part) {
  return part == FolderPart::Comparison ? "report.pdf" : "stability-report.pdf";
}

Report reportOf(FolderPart part, const Document& document) {
  return part == FolderPart::Comparison ? studyReport(document) : stabilityReport(document);
}

QMap<QString, QByteArray> comparisonFiles(const Document& document) {
  QMap<QString, QByteArray> files = resultFiles(document);
  files.insert(analysisFiles(document));
  files["references.bib"] = toBibtex(citedWorks(document));
  return files;
}

std::vector<Report::Block> blocksWithFiles(Report report) {
  report.blocks.insert(report.blocks.end(), report.attachments.begin(), report.attachments.end());
  return std::move(report.blocks);
}

ResultStore measurementsOf(const Document& document) {
  ResultStore measurements = document.resultsInUse();
  measurements.removeIf([](const Result& result) {
    return !std::holds_alternative<ItemHoldout>(result) && !std::holds_alternative<Churn>(result) &&
           !std::holds_alternative<RankSweep>(result);
  });
  return measurements;
}

// As far as the results so far tell.
QStringList fileNamesOf(FolderPart part, const Document& document) {
  QStringList names{studyNameOf(part), reportNameOf(part)};
  if (part == FolderPart::Comparison) names += comparisonFiles(document).keys();
  if (part == FolderPart::Comparison && document.view.perUserFile) names << kPerUserFile;
  names += stabilityFiles(document).keys();
  const auto add = [&](const QString& name, const auto& suffixes) {
    for (const char* suffix : suffixes) names << fileStem(name) + suffix;
  };
  for (const Report::Block& block : blocksWithFiles(reportOf(part, document))) {
    if (const auto* figure = std::get_if<Figure>(&block)) add(figure->name, kFigureSuffixes);
    if (const auto* table = std::get_if<Table>(&block)) add(table->name, kTableSuffixes);
  }
  return names;
}

void stagePart(FolderPart part, const Document& document, const QString& folder, const QDir& staging,
               const Progress& progress) {
  QMap<QString, QByteArray> files = stabilityFiles(document);
  if (part == FolderPart::Comparison) files.insert(comparisonFiles(document));
  files[studyNameOf(part)] = studyFileContent(document, folder);
  for (const QString& name : files.keys()) writeFileAtomically(staging.filePath(name), files[name]);
  const Report report = reportOf(part, document);
  for (const Report::Block& block : blocksWithFiles(report)) {
    progress.report("Writing figures and tables");
    const auto* figure = std::get_if<Figure>(&block);
    // Both reports have the figures on stability.
    if (figure != nullptr && !staging.exists(fileStem(figure->name) + kFigureSuffixes[0]))
      writeFigureFiles(*figure, document.view.style, staging.path());
    if (const auto* table = std::get_if<Table>(&block)) writeTableFiles(*table, staging.path());
  }
  writeReport(report, staging.filePath(reportNameOf(part)));
}

}  // namespace

StudyFolder::StudyFolder(const QString& path, Part part, const Document& document, OutputFolder::Lock lock)
    : folder_(path, lock), unfinished_(folder_.filePath("unfinished")), part_(part) {
  folder_.requireFree(fileNamesOf(part, document));
}

// Read each time, since a window may save it while a command runs.
std::optional<Document> StudyFolder::earlierStudy(const QString& name) const {
  try {
    return readStudy(folder_.filePath(name));
  } catch (const Error&) {
    return std::nullopt;
  }
}

QStringList StudyFolder::resume(Document& document) const {
  Borrowing borrowing(document);
  std::vector<ResultPtr> finished;
  QStringList notes = unfinished_.read([&](const ResultPtr& result) {
    finished.push_back(result);
    borrowing.offer(result);
  });
  for (const QString& name :
       {studyNameOf(Part::Comparison), studyNameOf(Part::Stability), kUnfinishedStudy}) {
    for (const ResultPtr& result : earlierStudy(name).value_or(Document()).store().all())
      borrowing.offer(result);
  }
  if (const int taken = borrowing.take(); taken > 0)
    notes << QString("Resuming with %1 from %2.").arg(formatCount(taken, "finished result"), folder_.path());

  const ResultStore used = document.resultsInUse();
  int unused = 0;
  QStringList options;
  for (const ResultPtr& result : finished) {
    const ResultPtr own = used.at(ResultStore::keyOfResult(*result));
    if (own && resolvedBy(*own) == resolvedBy(*result)) continue;
    ++unused;
    if (const auto* cell = std::get_if<CellResult>(result.get()))
      options += optionsThatDiffer(*cell, document);
  }
  options.removeDuplicates();
  if (unused > 0) {
    notes << QString("Warning: %1 holds %2 that this command does not use%3. They are kept there.")
                 .arg(unfinished_.path(), formatCount(unused, "finished result"),
                      options.isEmpty() ? QString() : ": they differ in " + options.join("; "));
  }
  for (DatasetResults& results : document.results)
    results.store.listen([folder = unfinished_](const Result& result) { folder.write(result); });
  return notes;
}

QString StudyFolder::unfinishedPath() const {
  return folder_.filePath(kUnfinishedStudy);
}

QStringList StudyFolder::keepUnfinished(Document document, const MeasurementPlan& plan) {
  document.unfinished = plan;
  const std::optional<Document> earlier = earlierStudy(kUnfinishedStudy);
  const bool isHeld =
      earlier && earlier->study == document.study && holdsAllOf(document.store(), earlier->store());
  keptUnfinished_ = true;
  return folder_.publish(
      [&](const QString& staging) {
        writeFileAtomically(QDir(staging).filePath(kUnfinishedStudy),
                            studyFileContent(document, folder_.path()));
      },
      isHeld ? OutputFolder::Earlier::Replaced : OutputFolder::Earlier::Kept, kUnfinishedSet);
}

// Nothing unless that study can show every one of the measurements.
std::optional<Document> StudyFolder::earlierComparisonWith(const Document& measured) const {
  std::optional<Document> joined = earlierStudy(studyNameOf(Part::Comparison));
  if (!joined || joined->results.size() != measured.results.size()) return std::nullopt;
  for (const ResultPtr& result : measured.store().all()) joined->results.front().store.put(result);
  joined->alignResults();
  const ResultStore measurements = measurementsOf(measured);
  if (measurements.all().empty() || !holdsAllOf(measurementsOf(*joined), measurements)) return std::nullopt;
  for (std::size_t index = 0; index < joined->results.size(); ++index) {
    if (joined->results[index].facts.contentHash != measured.results[index].facts.contentHash)
      return std::nullopt;
    // It is the same data, but this is where they are now.
    joined->study.data[index] = measured.study.data[index];
    joined->results[index].facts = measured.results[index].facts;
  }
  if (measured.view != View()) joined->view = measured.view;
  joined->view.whatIf.delta = measured.view.whatIf.delta;
  joined->alignResults();
  return joined;
}

OutputFolder::Earlier StudyFolder::fateOfEarlier(const Document& written, const QList<Part>& parts) const {
  auto fate = OutputFolder::Earlier::Replaced;
  for (const Part part : {Part::Comparison, Part::Stability}) {
    if (!QFile::exists(folder_.filePath(studyNameOf(part)))) continue;
    const std::optional<Document> earlier = earlierStudy(studyNameOf(part));
    if (!earlier || !parts.contains(part) || !holdsAllOf(written.resultsInUse(), earlier->resultsInUse()))
      return OutputFolder::Earlier::Kept;
    if (earlier->study != written.study || earlier->view != written.view ||
        !holdsAllOf(written.store(), earlier->store()))
      fate = OutputFolder::Earlier::StudyKept;
  }
  // Without its study, nothing of an earlier set can be made again.
  const auto hasStudy = [&](Part part) { return QFile::exists(folder_.filePath(studyNameOf(part))); };
  return hasStudy(Part::Comparison) || hasStudy(Part::Stability) ? fate : OutputFolder::Earlier::Kept;
}

QStringList StudyFolder::write(const Document& document, const std::vector<DatasetPtr>& datasets, CsvText ids,
                               const Progress& progress) {
  const std::optional<Document> joined =
      part_ == Part::Stability ? earlierComparisonWith(document) : std::nullopt;
  Document written = joined.value_or(document);
  written.unfinished.reset();
  QList<Part> parts;
  if (part_ == Part::Comparison || joined) parts << Part::Comparison;
  if (part_ == Part::Stability || (QFile::exists(folder_.filePath(studyNameOf(Part::Stability))) &&
                                   !measurementsOf(written).all().empty()))
    parts << Part::Stability;
  QStringList notes;
  const bool withUserScores = part_ == Part::Comparison && document.view.perUserFile && !datasets.empty();
  if (withUserScores && !hasUserScores(document))
    notes << kPerUserFile + " lacks the saved results that could not be computed again.";
  const auto stage = [&](const QString& staging) {
    if (withUserScores)
      writeFileAtomically(QDir(staging).filePath(kPerUserFile), [&](QIODevice& file) {
        writeUserScores(document, datasets, {.ids = ids}, file, progress);
      });
    for (const Part part : parts) stagePart(part, written, folder_.path(), staging, progress);
  };
  OutputFolder::Earlier fate = fateOfEarlier(written, parts);
  // The comparison's per-user scores are not written again.
  if (joined && fate == OutputFolder::Earlier::Replaced) fate = OutputFolder::Earlier::Continued;
  notes += folder_.publish(stage, fate);
  if (keptUnfinished_)
    notes += folder_.publish([](const QString&) {}, OutputFolder::Earlier::Replaced, kUnfinishedSet);
  // After a failure the others' per-user scores are still needed, for their tests against the retried model.
  if (std::ranges::all_of(document.results, [](const DatasetResults& own) { return own.failures.empty(); }))
    unfinished_.removeIfAllIn(written.store());
  return notes;
}

}  // namespace asnmf
