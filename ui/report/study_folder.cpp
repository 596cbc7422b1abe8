#include "ui/report/study_folder.h"

#include <algorithm>

#include "core/base/file_stem.h"
#include "core/base/files.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/figures/table_formats.h"
#include "core/report/analysis/analysis_csv.h"
#include "core/report/common/citations.h"
#include "core/report/stability/stability_report.h"
#include "core/report/study/parts_report.h"
#include "core/report/study/study_report.h"
#include "core/study/borrowing.h"
#include "core/study_file/study_file.h"
#include "ui/charts/figure_file.h"
#include "ui/report/report_pdf.h"
#include "ui/report/slide.h"

namespace asnmf {
namespace {

using FolderPart = StudyFolder::Part;
using Subfolders = StudyFolder::Subfolders;

const QString kUnfinishedStudy = "stability-unfinished.asnmf";

const QString kUnfinishedSet = "unfinished";

const QString kPerUserFile = "per-user.csv";
const QString kPredictionsFile = "predictions.csv";

QString studyNameOf(FolderPart part) {
  return part == FolderPart::Comparison ? "study.asnmf" : "stability.asnmf";
}

QString reportNameOf(FolderPart part) {
  return part == FolderPart::Comparison ? "report.pdf" : "stability-report.pdf";
}

Report reportOf(FolderPart part, const Document& document) {
  return part == FolderPart::Comparison ? studyReport(document) : stabilityReport(document);
}

QMap<QString, QByteArray> textFilesOf(FolderPart part, const Document& document, const Subfolders& subfolders,
                                      CsvText ids = CsvText::Guarded) {
  const bool findsParts = document.study.findsParts();
  QMap<QString, QByteArray> data = findsParts ? partsFiles(document, ids) : stabilityFiles(document);
  QMap<QString, QByteArray> files;
  if (findsParts) {
    files["references.bib"] = toBibtex(partsCitedWorks(document));
  } else if (part == FolderPart::Comparison) {
    data.insert(resultFiles(document));
    data.insert(analysisFiles(document));
    files["references.bib"] = toBibtex(citedWorks(document));
  }
  for (const QString& name : data.keys()) files[subfolders.data + name] = data[name];
  return files;
}

// Named as the report names a dataset's figures.
std::vector<Sheet> slidesOf(FolderPart part, const Document& document) {
  std::vector<Sheet> slides;
  if (part != FolderPart::Comparison || document.study.findsParts()) return slides;
  for (int dataset = 0; dataset < std::ssize(document.results); ++dataset) {
    Sheet& slide = slides.emplace_back(edited(slideOf(document, dataset), document.view));
    if (document.results.size() > 1) slide.figure.name.prepend(document.results[dataset].facts.name + '-');
  }
  return slides;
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
QStringList fileNamesOf(FolderPart part, const Document& document, const Subfolders& subfolders) {
  QStringList names{studyNameOf(part), reportNameOf(part)};
  names += textFilesOf(part, document, subfolders).keys();
  if (part == FolderPart::Comparison && document.view.perUserFile) names << subfolders.data + kPerUserFile;
  std::vector<Sheet> sheets = slidesOf(part, document);
  for (const Report::Block& block : blocksWithFiles(reportOf(part, document))) {
    if (const auto* figure = std::get_if<Figure>(&block)) sheets.emplace_back(*figure);
    if (const auto* table = std::get_if<Table>(&block)) {
      for (const char* suffix : kTableSuffixes) names << subfolders.tables + fileStem(table->name) + suffix;
    }
  }
  for (const Sheet& sheet : sheets) {
    for (const QString& name : figureFileNames(sheet)) names << subfolders.figures + name;
  }
  return names;
}

// A hundred parts need more than the usual height.
ExportStyle styleOfFile(const Figure& figure, const Document& document) {
  ExportStyle style = document.view.style;
  if (document.study.findsParts() && style.heightMm == ExportStyle().heightMm)
    style.heightMm = fittingHeightMm(figure, style);
  return style;
}

void stagePart(FolderPart part, const Document& document, const QString& folder, const QDir& staging,
               const Subfolders& subfolders, CsvText ids, const Progress& progress) {
  QMap<QString, QByteArray> files = textFilesOf(part, document, subfolders, ids);
  files[studyNameOf(part)] = studyFileContent(document, folder);
  const QDir figures(staging.filePath(subfolders.figures));
  const Report report = reportOf(part, document);
  for (const Report::Block& block : blocksWithFiles(report)) {
    progress.report("Writing figures and tables");
    const auto* figure = std::get_if<Figure>(&block);
    // Both reports have the figures on stability.
    if (figure != nullptr && !figures.exists(figureFileNames(*figure).first()))
      writeFigureFiles(*figure, styleOfFile(*figure, document), figures.path());
    if (const auto* table = std::get_if<Table>(&block))
      writeTableFiles(*table, staging.filePath(subfolders.tables));
  }
  for (const Sheet& slide : slidesOf(part, document))
    writeFigureFiles(slide, slideStyle(document.view.style), figures.path());
  // After the figures, since parts.csv and weights.csv replace the numbers of the figures of these names.
  for (const QString& name : files.keys()) writeFileAtomically(staging.filePath(name), files[name]);
  writeReport(report, staging.filePath(reportNameOf(part)));
}

}  // namespace

StudyFolder::StudyFolder(const QString& path, Part part, const Document& document, OutputFolder::Lock lock,
                         const Subfolders& subfolders)
    : folder_(path, lock),
      unfinished_(folder_.filePath("unfinished")),
      part_(part),
      // A paper may point into the folders that the window made.
      subfolders_(folder_.hasSubfolders() ? kSorted : subfolders) {
  folder_.requireFree(fileNamesOf(part, document, subfolders_));
}

// Parsed again only when it has changed, as when a window saves it while a command runs.
std::optional<Document> StudyFolder::earlierStudy(const QString& name) const {
  const std::uint64_t present = hashOfFile(folder_.filePath(name));
  auto& [parsed, study] = earlierStudies_[name];
  if (std::exchange(parsed, present) == present) return study;
  try {
    study = readStudy(folder_.filePath(name));
  } catch (const Error&) {
    study.reset();
  }
  return study;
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
  if (!joined || joined->study.findsParts() || joined->results.size() != measured.results.size())
    return std::nullopt;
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
  // No study says which samples were predicted.
  const QString predictions = folder_.filePath(subfolders_.data + kPredictionsFile);
  if (written.study.findsParts() && QFile::exists(predictions) && readWholeFile(predictions) != predictions_)
    return OutputFolder::Earlier::Kept;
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
  const Stopwatch stopwatch;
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
    for (const QString& subfolder : {subfolders_.figures, subfolders_.tables, subfolders_.data})
      createFolder(QDir(staging).filePath(subfolder));
    if (withUserScores)
      writeFileAtomically(QDir(staging).filePath(subfolders_.data + kPerUserFile), [&](QIODevice& file) {
        writeUserScores(document, datasets, {.ids = ids}, file, progress);
      });
    for (const Part part : parts)
      stagePart(part, written, folder_.path(), staging, subfolders_, ids, progress);
    if (!predictions_.isEmpty())
      writeFileAtomically(QDir(staging).filePath(subfolders_.data + kPredictionsFile), predictions_);
    if (!runTimes_) return;
    runTimes_->writing = stopwatch.seconds();
    writeFileAtomically(QDir(staging).filePath(subfolders_.data + "timings.csv"),
                        timingsFile(written, runTimes_));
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
