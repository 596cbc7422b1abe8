#pragma once

#include <QFileSystemWatcher>
#include <QObject>
#include <QTimer>

#include <algorithm>

#include "core/base/csv.h"
#include "core/base/stopwatch.h"
#include "core/running/trainer.h"
#include "core/study/document.h"
#include "ui/workspace/edit_history.h"
#include "ui/workspace/filters.h"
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

  // Parallel to study().data.
  const std::vector<DatasetPtr>& datasets() const { return datasets_; }
  // Without them, an edit of the study would drop results that cannot be computed again.
  bool hasAllData() const { return std::ranges::count(datasets_, nullptr) == 0; }

  JobQueue& jobs() { return jobs_; }
  EditHistory& history() { return history_; }
  // It outlives every job, so work may capture a reference to it.
  Trainer& trainer() { return trainer_; }

  enum class Opening {
    Alone,       // Starts a new study with the present settings.
    Added,       // One more dataset of this study.
    Reimported,  // The shown dataset, read another way or found in another place.
  };
  // Decides whether loaded data may replace the study: it calls `proceed` now, later or never.
  using Consent = std::function<void(const std::function<void()>& proceed)>;
  // Loads in the background. If that fails, openFailed() is emitted and nothing changes.
  void openData(const DataSource& given, Opening opening = Opening::Alone, const Consent& consent = {});
  void removeDataset();
  enum class Scope { Shown, All };
  // Reads the data again in the background. If that fails, so does the job, and nothing changes.
  void setFilters(const Filters& filters, Scope scope);
  bool isFiltering() const { return jobs_.isRunning(kFiltering); }
  // Whether giving the shown dataset's filters to all would change one.
  bool filtersDiffer() const;

  // These throw Error.
  void openStudy(const QString& path);
  // Opens it as a study that was never saved.
  void recoverStudy(const QString& path);
  void saveStudy(const QString& path);
  // Whether another program has written the study's file since it was opened or saved here.
  bool isChangedOnDisk(const QString& path) const;
  const QString& studyPath() const { return studyPath_; }
  bool hasUnsavedResults() const { return unsaved_; }
  // Rises with each edit and measurement, but not as training goes on.
  int revision() const { return revision_; }

  // How exported splits, lists and factors write ids.
  CsvText csvText() const { return csvText_; }
  void setCsvText(CsvText text) { csvText_ = text; }

  // Makes one undo step, whose name follows "Undo", and retrains what it outdates after a short delay.
  // Throws Error for an invalid study.
  void edit(const QString& step, const std::function<void(Study&, View&)>& change);
  // The same, with a step that is named after what changed.
  void editStudy(const std::function<void(Study&)>& change);
  void editView(const std::function<void(View&)>& change);
  // Replaces scores of the same name for the same split. Their model becomes the focus if there is none.
  // Throws Error.
  void addOutsideScores(const std::vector<OutsideScores>& added);
  // The user has seen these and agreed. Trains what was waiting for that.
  void allowCommands(const std::vector<Command>& commands);
  void addMeasurements(const ResultStore& measured);
  // For results that nobody asked for: they leave the study unmodified, and no signal follows.
  void remember(const ResultStore& computed);

  // Trains the cells that are missing, out of date, or from a version with fewer metrics.
  void train();
  // Stops every job.
  void stop();
  bool isTraining() const;
  // What the user's program last printed, if the last stop ended it.
  const QString& stoppedOutput() const { return stoppedOutput_; }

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
  void dataOpened(const asnmf::DataSource& source, asnmf::Workspace::Opening opening);
  void openFailed(const asnmf::DataSource& source, asnmf::Workspace::Opening opening,
                  const std::exception_ptr& failure);

 private:
  static constexpr const char* kTraining = "compare";
  static constexpr const char* kOpening = "open";
  static constexpr const char* kFiltering = "filter";

  StudyState state() const;
  void restore(const StudyState& wanted);
  void restoreDatasets(const StudyState& wanted);
  void forgetHistory();
  void setStudy(Study edited);
  void followStudy();
  void forgetFailedTraining();
  std::map<int, DataSource> sourcesChangedBy(const Filters& filters, Scope scope) const;
  void stopJobsOnDatasets();
  void loadAbsentData();
  void trainUnless(const std::function<bool(int dataset)>& isDone);
  void trainMissing();
  void adopt(const DataSource& source, const DatasetPtr& dataset, Opening opening);
  void attach(int index, const DatasetPtr& dataset);
  void loadStudyData(int index);
  // Score files and scripts.
  void checkOwnFiles();
  static void copyFileHashes(const Study& from, Study& to);
  void trainDatasets(const std::vector<int>& indices);
  void findParts();
  void setProblem(int index, Problem problem);
  void announceDataset();
  void announceEdit();

  Document document_;
  std::vector<DatasetPtr> datasets_;  // These two run parallel to study().data.
  std::vector<Problem> problems_;
  EditHistory history_{[this](const StudyState& wanted) { restore(wanted); }};
  std::vector<DatasetPtr> previousDatasets_;  // Kept so that undoing the last import reads no file.
  QString stoppedOutput_;
  QString studyPath_;
  std::uint64_t studyFileHash_ = 0;
  bool unsaved_ = false;
  bool isRestoring_ = false;
  int revision_ = 0;
  CsvText csvText_ = CsvText::Guarded;
  QFileSystemWatcher scoreFiles_;
  QTimer scoreFilesDebounce_;
  QTimer debounce_;
  Stopwatch sinceEdit_;
  Trainer trainer_;
  JobQueue jobs_;  // Last, so that its work ends before the rest is destroyed.
};

}  // namespace asnmf
