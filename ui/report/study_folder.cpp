#include "ui/report/study_folder.h"

#include "core/base/file_stem.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/figures/table_formats.h"
#include "core/report/analysis/analysis_csv.h"
#include "core/report/common/citations.h"
#include "core/report/common/result_csv.h"
#include "core/report/stability/stability_report.h"
#include "core/report/study/methods_text.h"
#include "core/report/study/study_report.h"
#include "core/stability/reproduce.h"
#include "core/study_file/study_file.h"
#include "ui/charts/figure_file.h"
#include "ui/report/report_pdf.h"

namespace asnmf {
namespace {

using FolderPart = StudyFolder::Part;

const QString kUnfinishedStudy = "stability-unfinished.asnmf";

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

int countMeasurements(const Document& document) {
  int count = 0;
  for (int index = 0; index < std::ssize(document.results); ++index)
    count += ShownMeasurements(document.study, index, document.results[index]).count();
  return count;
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
    : folder_(path, "results", lock), part_(part), unfinished_(earlierStudy(kUnfinishedStudy)) {
  const QStringList names = fileNamesOf(part, document);
  for (const Part earlierPart : {Part::Comparison, Part::Stability}) {
    const bool isUnlisted = !folder_.hasList() && QFile::exists(folder_.filePath(reportNameOf(earlierPart)));
    if (!isUnlisted && !folder_.owns(studyNameOf(earlierPart))) continue;
    const std::optional<Document> earlier = earlierStudy(studyNameOf(earlierPart));
    if (!earlier) continue;
    earlier_[earlierPart] = *earlier;
    if (isUnlisted) folder_.claim(fileNamesOf(earlierPart, *earlier) + names);
  }
  folder_.requireFree(names);
}

std::optional<Document> StudyFolder::earlierStudy(const QString& name) const {
  try {
    return readStudy(folder_.filePath(name));
  } catch (const Error&) {
    return std::nullopt;
  }
}

QString StudyFolder::unfinishedPath() const {
  return folder_.filePath(kUnfinishedStudy);
}

void StudyFolder::lendMeasurements(Document& document, int index) const {
  DatasetResults& own = document.results[index];
  const auto lend = [&](const Document& earlier) {
    for (const DatasetResults& results : earlier.results)
      own.stability.adopt(results.stability, document.study, index, own.facts.contentHash);
  };
  if (unfinished_) lend(*unfinished_);
  for (const auto& [part, earlier] : earlier_) lend(earlier);
}

void StudyFolder::keepUnfinished(Document document, const MeasurementPlan& plan) {
  document.unfinished = plan;
  // Datasets that are not reached yet must not lose what the last attempt measured of them.
  for (int index = 0; index < std::ssize(document.results); ++index) lendMeasurements(document, index);
  saveStudy(document, unfinishedPath());
  keptUnfinished_ = true;
}

// Nothing unless that study can show every one of the measurements.
std::optional<Document> StudyFolder::earlierComparisonWith(const Document& measured) const {
  const auto earlier = earlier_.find(Part::Comparison);
  if (earlier == earlier_.end() || earlier->second.results.size() != measured.results.size())
    return std::nullopt;
  Document joined = earlier->second;
  for (int index = 0; index < std::ssize(joined.results); ++index) {
    DatasetResults& results = joined.results[index];
    const StabilityResults before = std::exchange(results.stability, measured.results[index].stability);
    results.stability.adopt(before, joined.study, index, results.facts.contentHash);
    const ShownMeasurements wanted(measured.study, index, measured.results[index]);
    if (wanted.countMissingFrom({joined.study, index, results}) > 0) return std::nullopt;
    // It is the same data, but this is where they are now.
    joined.study.data[index] = measured.study.data[index];
    results.facts = measured.results[index].facts;
  }
  if (measured.view != View()) joined.view = measured.view;
  joined.view.whatIf.delta = measured.view.whatIf.delta;
  return joined;
}

QStringList StudyFolder::droppedMeasurements(const Document& written) const {
  int dropped = 0;
  for (const auto& [part, earlier] : earlier_) {
    int ofPart = 0;
    for (int index = 0; index < std::ssize(earlier.results); ++index) {
      const ShownMeasurements before(earlier.study, index, earlier.results[index]);
      int missing = before.count();
      for (int other = 0; other < std::ssize(written.results); ++other)
        missing = std::min(missing, before.countMissingFrom({written.study, other, written.results[other]}));
      ofPart += missing;
    }
    dropped = std::max(dropped, ofPart);
  }
  if (dropped == 0) return {};
  return {QString("Removed from stability.csv and rank-sweep.csv as part of an earlier study: %1.")
              .arg(formatCount(dropped, "measurement"))};
}

QStringList StudyFolder::write(const Document& document, const std::vector<DatasetPtr>& datasets, CsvText ids,
                               const Progress& progress) {
  const std::optional<Document> joined =
      part_ == Part::Stability ? earlierComparisonWith(document) : std::nullopt;
  Document written = joined.value_or(document);
  written.unfinished.reset();
  const bool withComparison = part_ == Part::Comparison || joined;
  const bool withStability =
      part_ == Part::Stability || (earlier_.contains(Part::Stability) && countMeasurements(written) > 0);
  QStringList notes = droppedMeasurements(written);
  if (!withComparison && earlier_.contains(Part::Comparison)) {
    const QString copy = folder_.recordPath(studyNameOf(Part::Comparison));
    saveStudy(earlier_.at(Part::Comparison), copy);
    notes << QString("The folder's comparison is of another study. To have it again, give %1 to asnmf run.")
                 .arg(copy);
  }
  const bool withUserScores = part_ == Part::Comparison && document.view.perUserFile && !datasets.empty();
  if (withUserScores && !hasUserScores(document))
    notes << kPerUserFile + " lacks the saved results that could not be computed again.";
  notes += folder_.publish([&](const QString& staging) {
    if (withUserScores)
      writeFileAtomically(QDir(staging).filePath(kPerUserFile), [&](QIODevice& file) {
        writeUserScores(document, datasets, {.ids = ids}, file, progress);
      });
    if (withComparison) stagePart(Part::Comparison, written, folder_.path(), staging, progress);
    if (withStability) stagePart(Part::Stability, written, folder_.path(), staging, progress);
  });
  // A comparison that measured nothing leaves an interrupted measurement to go on.
  if (keptUnfinished_) QFile::remove(unfinishedPath());
  return notes;
}

}  // namespace asnmf
