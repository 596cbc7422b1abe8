// The part of Workspace that goes back to an earlier state.

#include <QScopedValueRollback>

#include "ui/workspace/workspace.h"

namespace asnmf {
namespace {

bool readsAlike(DataSource source, const DataSource& other) {
  source.name = other.name;
  return source == other;
}

}  // namespace

StudyState Workspace::state() const {
  StudyState present{study(), view(), {}};
  for (std::size_t index = 0; index < datasets_.size(); ++index)
    present.data.push_back({datasets_[index], document_.results[index].facts});
  return present;
}

void Workspace::forgetHistory() {
  history_.clear();
  previousDatasets_.clear();
}

void Workspace::restore(const StudyState& wanted) {
  const QScopedValueRollback restoring(isRestoring_, true);
  // The hash of a score file or a script describes the file as it is now, so it is not undone.
  Study restored = wanted.study;
  copyFileHashes(study(), restored);
  const bool changesStudy = restored != study();
  const bool changesData = !std::ranges::equal(study().data, restored.data, readsAlike);
  if (changesData) {
    stopJobsOnDatasets();
    restoreDatasets(wanted);
    document_.study = restored;
    document_.view = wanted.view;
    followStudy();
    loadAbsentData();
  } else {
    const int shown = view().dataset;
    document_.view = wanted.view;
    document_.view.dataset = shown;
    setStudy(restored);
  }
  ++revision_;
  if (changesData) Q_EMIT datasetChanged();
  if (changesStudy) {
    checkOwnFiles();
    Q_EMIT studyChanged();
  }
  announceEdit();
}

void Workspace::restoreDatasets(const StudyState& wanted) {
  const ResultStore store = document_.store();
  const std::vector<DatasetResults> before = std::exchange(document_.results, {});
  std::vector<DatasetPtr> datasets;
  std::vector<Problem> problems;
  for (std::size_t index = 0; index < wanted.data.size(); ++index) {
    const auto isWanted = [&](const DataSource& source) {
      return readsAlike(source, wanted.study.data[index]);
    };
    const std::size_t present = std::ranges::find_if(study().data, isWanted) - study().data.begin();
    const bool stays = present < before.size();
    document_.results.push_back(stays ? before[present] : DatasetResults{wanted.data[index].facts});
    datasets.push_back(stays ? datasets_[present] : wanted.data[index].dataset.lock());
    problems.push_back(stays ? problems_[present] : Problem());
  }
  for (DatasetResults& own : document_.results) own.store = store;
  previousDatasets_ = std::exchange(datasets_, std::move(datasets));
  problems_ = std::move(problems);
}

}  // namespace asnmf
