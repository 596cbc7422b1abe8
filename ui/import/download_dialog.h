#pragma once

#include <QDialog>
#include <QPointer>

#include <functional>

#include "core/io/sources/benchmarks.h"
#include "ui/workspace/job_queue.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QProgressBar;
class QPushButton;

namespace asnmf {

// "Get a benchmark": calls `open` with the folder of the verified download. Returns at once.
void showDownloadDialog(QWidget* parent, JobQueue& jobs, std::function<void(QString)> open);

class DownloadDialog : public QDialog {
  Q_OBJECT

 public:
  DownloadDialog(QWidget* parent, JobQueue& jobs, std::vector<Benchmark> offered);

  void done(int result) override;

 Q_SIGNALS:
  void downloaded(const QString& folder);

 private:
  void layOut();
  void showBenchmark();
  void chooseFolder();
  void start();
  void updateControls();

  QPointer<JobQueue> jobs_;
  std::vector<Benchmark> offered_;
  QComboBox* benchmark_;
  QLabel* terms_;
  QLineEdit* folder_;
  QPushButton* browse_;
  QCheckBox* accept_;
  QProgressBar* progress_;
  QLabel* status_;
  QPushButton* download_;
  QPushButton* stop_;
};

}  // namespace asnmf
