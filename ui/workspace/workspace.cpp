#include "ui/workspace/workspace.h"

#include <QFileInfo>

#include "core/base/files.h"
#include "core/base/random.h"
#include "core/running/parts_runner.h"
#include "core/running/runner.h"
#include "core/study_file/study_file.h"

namespace asnmf {
namespace {

const QString kHashingScores = "hash scores";
constexpr std::size_t kCacheBytes = 768'000'000;
// Stopping takes only milliseconds, so training can begin while a slider is still moving.
constexpr int kTrainingDebounceMs = 40;
constexpr int kScoreFilesDebounceMs = 250;

// What a run of the study has to deliver. An edit that leaves it alone need not disturb the run.
std::vector<std::uint64_t> workOf(const Document& document) {
  std::vector<std::uint64_t> work;
  if (document.study.findsParts()) {
    const PartsResults parts(document.study, document.results.front());
    work = {parts.fitRequest().key(), parts.lacksSurvey ? parts.surveyRequest.key() : 0};
    for (const PartsRequest& request : parts.labelRequests) work.push_back(request.key());
    return work;
  }
  for (int index = 0; index < std::ssize(document.results); ++index) {
    for (const Group& group : groupsOf(document.study)) {
      // Paired tests are kept by group, so another rank is other work even if no model has a rank.
      work.push_back(keyOf(group.rate, group.rank,
                           groupFingerprint(document.study, index, document.results[index].facts, group)));
    }
    for (const CellKey& key : document.study.cellsAndSweeps(index))
      work.push_back(document.study.cellRequest(index, document.results[index].facts, key).key());
    if (document.study.timesFits) work.push_back(keyOf(document.study.shownRate(), document.study.chartRank));
  }
  return work;
}

// A study of one rate follows the slider. A validation part that the training part no longer holds returns to
// its default.
void followRate(const Study& before, Study& edited) {
  if (edited.rates != before.rates) return;
  if (before.rates == std::vector{before.chartRate}) edited.rates = {edited.chartRate};
  if (edited.validationPercent == before.validationPercent && usesRate(edited.split) &&
      edited.validationPercent >= edited.allRates().front())
    edited.validationPercent = 0;
}

}  // namespace

Workspace::Workspace() : trainer_(kCacheBytes) {
  debounce_.setSingleShot(true);
  connect(&debounce_, &QTimer::timeout, this, &Workspace::trainMissing);
  scoreFilesDebounce_.setSingleShot(true);
  scoreFilesDebounce_.setInterval(kScoreFilesDebounceMs);
  connect(&scoreFilesDebounce_, &QTimer::timeout, this, &Workspace::checkOwnFiles);
  // A file that is deleted and written anew is noticed only through its folder.
  for (const auto signal : {&QFileSystemWatcher::fileChanged, &QFileSystemWatcher::directoryChanged})
    connect(&scoreFiles_, signal, &scoreFilesDebounce_, qOverload<>(&QTimer::start));
}

void Workspace::copyFileHashes(const Study& from, Study& to) {
  for (Command& command : to.commands) {
    for (const Command& known : from.commands) {
      if (known.words == command.words && known.folder == command.folder) command.files = known.files;
    }
  }
  for (OutsideScores& scores : to.outside) {
    const auto known = std::ranges::find(from.outside, scores.path, &OutsideScores::path);
    if (known == from.outside.end()) continue;
    scores.fileHash = known->fileHash;
    scores.refitHashes = known->refitHashes;
  }
}

void Workspace::checkOwnFiles() {
  if (study().outside.empty() && study().commands.empty()) return;
  QStringList watched;
  for (const Command& command : study().commands) {
    watched << command.folder;
    for (const ScriptFile& file : command.files) watched << file.path << QFileInfo(file.path).path();
  }
  for (const OutsideScores& scores : study().outside)
    watched << scores.paths() << QFileInfo(scores.path).path();
  watched.removeDuplicates();
  watched.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
  if (!watched.isEmpty()) scoreFiles_.addPaths(watched);

  const auto hashAll = [before = study()](const Progress& progress) {
    Study hashed = before;
    for (Command& command : hashed.commands) command.rehash();
    for (OutsideScores& scores : hashed.outside) {
      progress.check();
      scores.rehash();
    }
    return hashed;
  };
  jobs_.compute(kHashingScores, hashAll, [this](const Study& hashed) {
    const Study before = study();
    copyFileHashes(hashed, document_.study);
    if (study() == before) return;
    document_.alignResults();
    if (isTraining()) train();
    if (study().commands != before.commands) {
      forgetFailedTraining();
      Q_EMIT studyChanged();
    }
    Q_EMIT changed();
  });
}

void Workspace::saveStudy(const QString& path) {
  asnmf::saveStudy(document_, path);
  studyPath_ = QFileInfo(path).absoluteFilePath();
  studyFileHash_ = hashOfFile(path);
  unsaved_ = false;
  Q_EMIT changed();
}

bool Workspace::isChangedOnDisk(const QString& path) const {
  return !studyPath_.isEmpty() && QFileInfo(path) == QFileInfo(studyPath_) &&
         hashOfFile(path, studyFileHash_) != studyFileHash_;
}

void Workspace::edit(const QString& step, const std::function<void(Study&, View&)>& change) {
  // A field that undo hides commits its typing, which must not become a step in the middle of another.
  if (isRestoring_) return;
  StudyState before = state();
  Study edited = study();
  View shown = view();
  change(edited, shown);
  const bool changesStudy = edited != study();
  if (!changesStudy && shown == view()) return;
  if (changesStudy) {
    followRate(study(), edited);
    edited.validate();
    for (const DatasetResults& own : document_.results) {
      if (!study().choosesRank()) limitRankSearch(edited, own.facts);
    }
  }
  document_.view = shown;
  const bool changesCommands = edited.commands != study().commands;
  if (changesStudy) setStudy(std::move(edited));
  if (changesCommands) checkOwnFiles();
  ++revision_;

  const bool showsOtherData = std::exchange(shown.dataset, before.view.dataset) != before.view.dataset;
  if (!isEmpty() && (changesStudy || shown != before.view)) history_.record(step, std::move(before), state());
  if (showsOtherData) Q_EMIT datasetChanged();
  if (changesStudy) Q_EMIT studyChanged();
  announceEdit();
}

void Workspace::editStudy(const std::function<void(Study&)>& change) {
  edit({}, [&](Study& edited, View&) { change(edited); });
}

void Workspace::editView(const std::function<void(View&)>& change) {
  edit({}, [&](Study&, View& shown) { change(shown); });
}

void Workspace::setStudy(Study edited) {
  const std::vector<std::uint64_t> workBefore = workOf(document_);
  document_.study = std::move(edited);
  document_.nameDatasets();
  if (workOf(document_) != workBefore) followStudy();
}

void Workspace::followStudy() {
  // A lone edit trains at once. Only one that follows another closely, as in a drag, waits for the next.
  const bool isInBurst = 1000 * std::exchange(sinceEdit_, Stopwatch()).seconds() < kTrainingDebounceMs;
  debounce_.start(isInBurst ? kTrainingDebounceMs : 0);
  jobs_.stop(kTraining);
  document_.alignResults();
  forgetFailedTraining();
}

void Workspace::forgetFailedTraining() {
  for (Problem& problem : problems_) {
    if (problem.kind == Problem::Kind::TrainingFailed) problem = {};
  }
}

void Workspace::addOutsideScores(const std::vector<OutsideScores>& added) {
  const QString name = added.front().name;
  edit("adding " + name, [&](Study& edited, View& shown) {
    for (const OutsideScores& scores : added) {
      std::erase_if(edited.outside, [&](const OutsideScores& old) { return old.isReplacedBy(scores); });
      edited.outside.push_back(scores);
    }
    shown.focus = document_.focus().isEmpty() ? name : document_.focus();
  });
  checkOwnFiles();
}

void Workspace::allowCommands(const std::vector<Command>& commands) {
  for (const Command& command : commands) command.allow();
  // The paired tests that could not be had without them now can.
  for (DatasetResults& own : document_.results) {
    own.tests.clear();
    own.store.removeIf([](const Result& result) {
      const auto* tests = std::get_if<PairTests>(&result);
      return tests != nullptr && tests->comparisons.empty();
    });
  }
  document_.alignResults();
  trainMissing();
  announceDataset();
}

void Workspace::addMeasurements(const ResultStore& measured) {
  remember(measured);
  ++revision_;
  announceEdit();
}

void Workspace::remember(const ResultStore& computed) {
  for (DatasetResults& own : document_.results) own.store.merge(computed);
}

void Workspace::train() {
  trainUnless([this](int index) {
    const DatasetResults& own = document_.results[index];
    return own.isComplete(study(), index) && !own.lacksNewerMetrics();
  });
}

void Workspace::trainMissing() {
  trainUnless([this](int index) { return document_.results[index].isComplete(study(), index); });
}

void Workspace::trainUnless(const std::function<bool(int)>& isDone) {
  debounce_.stop();
  stoppedOutput_.clear();
  std::vector<int> indices;
  for (int index = 0; index < std::ssize(datasets_); ++index) {
    if (!datasets_[index]) continue;
    problems_[index] = {};
    if (!isDone(index)) indices.insert(index == view().dataset ? indices.begin() : indices.end(), index);
  }
  if (!indices.empty()) trainDatasets(indices);
  Q_EMIT changed();
}

void Workspace::trainDatasets(const std::vector<int>& indices) {
  document_.trimStore();
  if (study().findsParts()) return findParts();
  jobs_.submit(kTraining,
               [this, indices, document = document_, datasets = datasets_](const JobQueue::Context& job) {
                 const auto show = [&](int index, const DatasetResults& update) {
                   job.deliver([this, index, update] {
                     DatasetResults& own = document_.results[index];
                     own.store.merge(update.store);
                     own.cells = update.cells;
                     own.failures = update.failures;
                     own.tests = update.tests;
                     announceEdit();
                   });
                 };
                 const auto fail = [&](int index, const std::exception_ptr& failure) {
                   job.deliver([this, index, message = messageOf(failure)] {
                     setProblem(index, {Problem::Kind::TrainingFailed, message});
                   });
                 };
                 std::vector<DatasetResults> results = document.results;
                 std::vector<RunTarget> targets;
                 targets.reserve(indices.size());
                 for (const int index : indices)
                   targets.push_back({index, *datasets[index], results[index], std::bind_front(show, index),
                                      std::bind_front(fail, index)});
                 Workload work(job.progress);
                 runStudy(document.study, targets, trainer_, work);
               });
}

// As one job, so that an edit stops all of it and the new fit has the processors to itself.
void Workspace::findParts() {
  jobs_.submit(
      kTraining,
      [this, asked = study(), known = results()](const JobQueue::Context& job) {
        runParts(asked, known, job.progress, [&](const ResultStore& computed) {
          job.deliver([this, computed] {
            remember(computed);
            announceEdit();
          });
        });
      },
      [this](const std::exception_ptr& failure) {
        setProblem(0, {Problem::Kind::TrainingFailed, messageOf(failure)});
      });
}

bool Workspace::isTraining() const {
  return debounce_.isActive() || jobs_.isRunning(kTraining);
}

void Workspace::setProblem(int index, Problem problem) {
  problems_[index] = std::move(problem);
  Q_EMIT changed();
}

void Workspace::announceDataset() {
  Q_EMIT datasetChanged();
  Q_EMIT studyChanged();
  Q_EMIT changed();
}

void Workspace::announceEdit() {
  unsaved_ = !isEmpty();
  Q_EMIT changed();
}

}  // namespace asnmf
