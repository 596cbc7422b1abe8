// The part of Workspace that opens, filters and removes datasets.

#include <QFileInfo>

#include "core/command/child_process.h"
#include "core/report/stability/churn_figures.h"
#include "core/study/parts_study.h"
#include "core/study_file/study_file.h"
#include "ui/workspace/load_data.h"
#include "ui/workspace/workspace.h"

namespace asnmf {
namespace {

QString loadingPurpose(int index) {
  return QString("load %1").arg(index);
}

// Its rank is given, so that parts show at once. Only a small matrix is surveyed unasked.
Document freshPartsDocument(const DataSource& source, const DataMatrix& matrix) {
  constexpr int kFirstRank = 12;
  constexpr std::int64_t kMostCellsSurveyed = 300'000;
  Document document{partsStudy(source), {}, {}};
  document.study.data.clear();
  document.study.showRank(std::clamp(largestRank(matrix) / 2, 1, kFirstRank));
  document.study.parts.surveys =
      std::int64_t{matrix.featureCount()} * matrix.sampleCount() <= kMostCellsSurveyed;
  return document;
}

// Keeps the choices that suit any data, and drops those that were made for the last dataset.
Document freshDocument(const Document& last, const DataSource& source, const Dataset& dataset) {
  Document document = source.isMatrix           ? freshPartsDocument(source, *dataset.matrix)
                      : last.study.findsParts() ? Document()
                                                : Document{last.study, last.view, {}};
  document.view.style = last.view.style;
  if (source.isMatrix) return document;
  Study& study = document.study;
  study.data.clear();
  study.settings.clear();
  study.outside.clear();
  study.commands.clear();
  study.variants.clear();
  study.sweeps.clear();
  study.timesFits = false;
  study.ratingScale.reset();
  study.validationPercent = 0;
  study.tune = false;
  study.tuning = {};
  study.coldItems = Study().coldItems;
  study.seen = Study().seen;
  // Only one rank has a control, and a search for it is too slow to begin unasked.
  study.chartRank = study.choosesRank() ? Study().chartRank : study.chartRank;
  study.ranks = {study.chartRank};
  study.split = source.testPath.isEmpty() ? SplitKind::Random : SplitKind::Given;
  if (!dataset.hasValues) study.task = Study().task;
  document.view.whatIf = {};
  document.view.titles.clear();
  document.view.xTitles.clear();
  document.view.yTitles.clear();
  document.view.focus.clear();
  document.view.excludedItems.clear();
  document.view.table.leftOut.clear();
  if (isChurnLine(document.view.line)) document.view.line = View().line;
  return document;
}

}  // namespace

void Workspace::openData(const DataSource& given, Opening opening, const Consent& consent) {
  const DataSource source = absoluteSource(given);
  const int shown = view().dataset;
  jobs_.compute(
      kOpening, [source](const Progress& progress) { return loadData(source, progress); },
      [this, source, opening, shown, consent](const DatasetPtr& dataset) {
        const auto proceed = [this, source, opening, shown, dataset] {
          document_.view.dataset = shown;
          adopt(source, dataset,
                isEmpty() || source.isMatrix != study().findsParts() ? Opening::Alone : opening);
        };
        consent ? consent(proceed) : proceed();
      },
      [this, source, opening](const std::exception_ptr& failure) {
        Q_EMIT openFailed(source, opening, failure);
      });
}

void Workspace::adopt(const DataSource& source, const DatasetPtr& dataset, Opening opening) {
  StudyState before = state();
  previousDatasets_ = datasets_;
  jobs_.stop(kFiltering);
  if (opening == Opening::Alone) {
    forgetHistory();
    jobs_.stopAll();
    document_ = freshDocument(document_, source, *dataset);
    datasets_.clear();
    problems_.clear();
    studyPath_.clear();
    unsaved_ = false;
  }
  if (opening != Opening::Reimported) {
    document_.view.dataset = static_cast<int>(datasets_.size());
    document_.study.data.emplace_back();
    document_.results.emplace_back();
    datasets_.emplace_back();
    problems_.emplace_back();
  }
  const int index = view().dataset;
  jobs_.stop(kTraining);
  jobs_.stop(loadingPurpose(index));
  DataSource& stored = document_.study.data[index];
  // Files that were only located must not replace saved results unasked; a new reading of them is meant to.
  const bool wasMissing = problems_[index].kind == Problem::Kind::DataMissing;
  if (!wasMissing && stored.testPath != source.testPath && datasets_.size() == 1) {
    document_.study.split = source.testPath.isEmpty() ? SplitKind::Random : SplitKind::Given;
  }
  stored = source;
  attach(index, dataset);
  unsaved_ = opening != Opening::Alone;
  ++revision_;
  if (opening != Opening::Alone && before.study != study()) {
    history_.record((opening == Opening::Added ? "adding " : "importing ") + results().facts.name,
                    std::move(before), state());
  }
  if (!wasMissing) trainMissing();
  announceDataset();
  Q_EMIT dataOpened(source, opening);
}

void Workspace::attach(int index, const DatasetPtr& dataset) {
  const QString reason = document_.attach(index, *dataset);
  problems_[index] = {reason.isEmpty() ? Problem::Kind::None : Problem::Kind::DataChanged, reason};
  datasets_[index] = dataset;
}

void Workspace::removeDataset() {
  if (datasets_.size() < 2) return;
  StudyState before = state();
  const QString step = "removing " + results().facts.name;
  Document smaller = document_;
  smaller.removeDataset(view().dataset);
  StudyState after{smaller.study, smaller.view, before.data};
  after.data.erase(after.data.begin() + view().dataset);
  restore(after);
  history_.record(step, std::move(before), std::move(after));
}

std::map<int, DataSource> Workspace::sourcesChangedBy(const Filters& filters, Scope scope) const {
  std::map<int, DataSource> sources;
  for (int index = 0; index < std::ssize(datasets_); ++index) {
    if (!datasets_[index] || (scope == Scope::Shown && index != view().dataset)) continue;
    const DataSource& present = study().data[index];
    Filters own = filters;
    if (!takesThreshold(*datasets_[index])) own.minValue = present.import.minValue;
    if (own != Filters::of(present)) sources[index] = own.appliedTo(present);
  }
  return sources;
}

bool Workspace::filtersDiffer() const {
  return !isEmpty() && !sourcesChangedBy(Filters::of(source()), Scope::All).empty();
}

void Workspace::setFilters(const Filters& filters, Scope scope) {
  const std::map<int, DataSource> sources = sourcesChangedBy(filters, scope);
  if (sources.empty()) return jobs_.stop(kFiltering);
  const auto load = [sources](const Progress& progress) {
    std::map<int, DatasetPtr> loaded;
    for (const auto& [index, source] : sources) loaded[index] = loadDataset(source, progress);
    return loaded;
  };
  jobs_.compute(kFiltering, load, [this, sources](const std::map<int, DatasetPtr>& loaded) {
    StudyState before = state();
    previousDatasets_ = datasets_;
    for (const auto& [index, dataset] : loaded) {
      document_.study.data[index].import = sources.at(index).import;
      attach(index, dataset);
      problems_[index] = {};
    }
    followStudy();
    history_.record("filtering the data", std::move(before), state());
    unsaved_ = true;
    ++revision_;
    announceDataset();
  });
}

void Workspace::openStudy(const QString& path) {
  const std::uint64_t hash = hashOfFile(path);
  Document opened = asnmf::openStudy(path);
  studyFileHash_ = hash;
  stop();
  stoppedOutput_.clear();
  document_ = std::move(opened);
  datasets_.assign(study().data.size(), nullptr);
  problems_.assign(study().data.size(), {});
  forgetHistory();
  studyPath_ = QFileInfo(path).absoluteFilePath();
  unsaved_ = false;
  loadAbsentData();
  checkOwnFiles();
  announceDataset();
}

void Workspace::recoverStudy(const QString& path) {
  openStudy(path);
  studyPath_.clear();
  announceEdit();
}

void Workspace::loadAbsentData() {
  for (int index = 0; index < std::ssize(datasets_); ++index) {
    if (!datasets_[index]) loadStudyData(index);
  }
}

// These jobs refer to a dataset by its position, which is about to change.
void Workspace::stopJobsOnDatasets() {
  for (const char* purpose : {kTraining, kOpening, kFiltering}) jobs_.stop(purpose);
  for (int index = 0; index < std::ssize(datasets_); ++index) jobs_.stop(loadingPurpose(index));
}

void Workspace::loadStudyData(int index) {
  jobs_.compute(
      loadingPurpose(index),
      std::bind_front(loadSavedData, study().data[index], document_.results[index].facts.contentHash),
      [this, index](const DatasetPtr& dataset) {
        attach(index, dataset);
        if (index == view().dataset) Q_EMIT datasetChanged();
        Q_EMIT changed();
      },
      [this, index](const std::exception_ptr& failure) {
        setProblem(index, {Problem::Kind::DataMissing,
                           "The saved results are shown without their data. " + messageOf(failure)});
      });
}

void Workspace::stop() {
  stoppedOutput_ = jobs_.isRunning(kTraining) && !study().commands.empty() ? stoppedProgram() : QString();
  debounce_.stop();
  for (int index = 0; index < std::ssize(datasets_); ++index) {
    if (!jobs_.isRunning(loadingPurpose(index))) continue;
    problems_[index] = {Problem::Kind::DataMissing,
                        "The saved results are shown without their data, whose loading was stopped."};
  }
  jobs_.stopAll();
  Q_EMIT changed();
}

}  // namespace asnmf
