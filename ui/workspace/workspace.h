#pragma once

#include <QFileSystemWatcher>
#include <QObject>
#include <QTimer>

#include <algorithm>

#include "core/report/csv.h"
#include "core/study/document.h"
#include "core/study/trainer.h"
#include "ui/workspace/job_queue.h"

namespace asnmf {

// The window's state: the document, its loaded datasets and the work under way. Widgets read it, edit it
// through these functions and follow its signals. For the GUI thread only.
class Workspace : public QObject {
  Q_OBJECT

 public:
  Workspace();

  const Document& document() const { return document_; }
  const Study& study() const { return document_.study; }
  const View& view() const { return document_.view; }
  bool isEmpty() const { return document_.study.data.empty(); }

  // Of the dataset that is shown. The dataset is null while a study is open without its file; the other two
  // need a workspace that is not empty.
  DatasetPtr dataset() const { return isEmpty() ? nullptr : datasets_[view().dataset]; }
  const DataSource& source() const { return study().data[view().dataset]; }
  const DatasetResults& results() const { return document_.results[view().dataset]; }

  // Without them, an edit of the study would drop results that cannot be computed again.
  bool hasAllData() const { return std::ranges::count(datasets_, nullptr) == 0; }

  JobQueue& jobs() { return jobs_; }
  // It outlives every job, so work may capture a reference to it.
  Trainer& trainer() { return trainer_; }

  enum class Opening {
    Alone,       // Starts a new study with the present settings.
    Added,       // One more dataset of this study.
    Reimported,  // The shown dataset, read another way or found in another place.
  };
  // Gets the function that takes over what was loaded, and calls it now, later or never.
  using Consent = std::function<void(const std::function<void()>& proceed)>;
  // Loads in the background. If that fails, openFailed() is emitted and nothing changes.
  void openData(const DataSource& given, Opening opening = Opening::Alone, const Consent& consent = {});
  void removeDataset();

  // These throw Error.
  void openStudy(const QString& path);
  // Opens it as a study that was never saved.
  void recoverStudy(const QString& path);
  void saveStudy(const QString& path);
  const QString& studyPath() const { return studyPath_; }
  bool hasUnsavedResults() const { return unsaved_; }
  // Rises with each edit and measurement, but not as training goes on.
  int revision() const { return revision_; }

  // How exported splits, lists and factors write ids.
  CsvText csvText() const { return csvText_; }
  void setCsvText(CsvText text) { csvText_ = text; }

  // Retrains what the edit outdates, once the hand pauses. Throws Error for an invalid study.
  void editStudy(const std::function<void(Study&)>& edit);
  void editView(const std::function<void(View&)>& edit);
  // For the shown dataset. Replaces scores of the same name for the same split. Throws Error.
  void addOutsideScores(const std::vector<OutsideScores>& added);
  // Of the shown dataset.
  void editStability(const std::function<void(StabilityResults&)>& edit);

  // Trains the cells that are missing or out of date.
  void train();
  // Stops every job.
  void stop();
  bool isTraining() const;

  // Why the shown dataset's results cannot be brought up to date, if there is such a reason.
  struct Problem {
    enum class Kind { None, DataMissing, DataChanged, TrainingFailed };
    Kind kind = Kind::None;
    QString message = {};
  };
  Problem problem() const { return isEmpty() ? Problem() : problems_[view().dataset]; }

 Q_SIGNALS:
  // dataset() is another one. Stop jobs that were started for the last.
  void datasetChanged();
  // study() changed.
  void studyChanged();
  // Anything in document() or problem() changed. It follows each of the other two.
  void changed();
  void dataOpened(const asnmf::DataSource& source);
  void openFailed(const asnmf::DataSource& source, asnmf::Workspace::Opening opening,
                  const std::exception_ptr& failure);

 private:
  void adopt(const DataSource& source, const DatasetPtr& dataset, Opening opening);
  void attach(int index, const DatasetPtr& dataset);
  void loadStudyData(int index);
  void checkScoreFiles();
  void trainDatasets(const std::vector<int>& indices);
  void setProblem(int index, Problem problem);
  void announceDataset();
  void announceEdit();

  Document document_;
  std::vector<DatasetPtr> datasets_;  // These two run parallel to study().data.
  std::vector<Problem> problems_;
  QString studyPath_;
  bool unsaved_ = false;
  int revision_ = 0;
  CsvText csvText_ = CsvText::Guarded;
  QFileSystemWatcher scoreFiles_;
  QTimer scoreFilesSettled_;
  QTimer pause_;
  Trainer trainer_;
  JobQueue jobs_;  // Last, so that its work ends before the rest is destroyed.
};

}  // namespace asnmf
