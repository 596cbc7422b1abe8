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
  for (std::size_t index = 0; index < ids_.size(); ++index)
    present.data.push_back({ids_[index], datasets_[index], document_.results[index].facts});
  return present;
}

void Workspace::forgetHistory() {
  history_.clear();
  previousDatasets_.clear();
}

void Workspace::restore(const StudyState& wanted) {
  const QScopedValueRollback restoring(isRestoring_, true);
  // A score file's hash describes the file as it is now, so it is not undone.
  Study restored = wanted.study;
  copyFileHashes(study().outside, restored);
  const bool changesStudy = restored != study();
  const bool changesData = !std::ranges::equal(ids_, wanted.data, {}, {}, &StudyState::Data::id) ||
                           !std::ranges::equal(study().data, restored.data, readsAlike);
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
    checkScoreFiles();
    Q_EMIT studyChanged();
  }
  announceEdit();
}

void Workspace::restoreDatasets(const StudyState& wanted) {
  const ResultStore store = document_.store();
  std::vector<DatasetResults> before = std::exchange(document_.results, {});
  std::vector<DatasetPtr> datasets;
  std::vector<Problem> problems;
  std::vector<int> ids;
  for (const StudyState::Data& data : wanted.data) {
    const auto present = std::ranges::find(ids_, data.id) - ids_.begin();
    DatasetResults& own = document_.results.emplace_back();
    if (present < std::ssize(ids_)) own = std::move(before[present]);
    own.store = store;
    const bool stays =
        present < std::ssize(ids_) && readsAlike(study().data[present], wanted.study.data[ids.size()]);
    if (!stays) own.facts = data.facts;
    datasets.push_back(stays ? datasets_[present] : data.dataset.lock());
    problems.push_back(stays ? problems_[present] : Problem());
    ids.push_back(data.id);
  }
  previousDatasets_ = std::exchange(datasets_, std::move(datasets));
  problems_ = std::move(problems);
  ids_ = std::move(ids);
}

}  // namespace asnmf
