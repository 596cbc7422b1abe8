#pragma once

#include <QObject>
#include <QThreadPool>
#include <QTimer>

#include <map>
#include <memory>

#include "core/base/progress.h"
#include "ui/workspace/option_wording.h"

namespace asnmf {

// Runs work off the GUI thread. A purpose, such as "compare" or "stability", has at most one live job: a new
// one stops the old, and nothing that a stopped job delivers ever reaches the GUI thread.
class JobQueue : public QObject {
  Q_OBJECT

 public:
  // What the work may use, from any thread. Work must capture values, never widgets.
  struct Context {
    Progress progress;
    // Calls the function on the GUI thread, unless the job has been stopped or replaced by then.
    std::function<void(std::function<void()>)> deliver;
  };
  using Work = std::function<void(const Context&)>;
  // Called on the GUI thread. Without one, failed() is emitted.
  using ErrorHandler = std::function<void(const std::exception_ptr&)>;

  JobQueue();
  // Stops all work and waits for it.
  ~JobQueue() override;

  void submit(const QString& purpose, Work work, ErrorHandler onError = {});

  // The usual case: `compute` takes a Progress and returns a value, which `take` gets on the GUI thread.
  template <class Compute, class Take>
  void compute(const QString& purpose, Compute compute, Take take, const ErrorHandler& onError = {}) {
    submit(
        purpose,
        [compute = std::move(compute), take = std::move(take)](const Context& job) {
          job.deliver([take, value = compute(job.progress)] { take(value); });
        },
        onError);
  }

  void stop(const QString& purpose);
  void stopAll();
  bool isRunning(const QString& purpose) const { return jobs_.contains(purpose); }
  // A job with such a purpose makes a file that the user is waiting for, so leaving must not stop it unasked.
  static QString writing(const QString& path) { return "write " + path; }
  bool isWriting() const;
  bool isIdle() const { return jobs_.empty(); }
  // Whether stopped work has also let go of its threads.
  bool isDrained() const { return pool_.activeThreadCount() == 0; }

 Q_SIGNALS:
  // A job started, ended or was stopped.
  void runningChanged();
  // Of the newest job that has reported, a few times a second.
  void progressed(const asnmf::Progress::State& state);
  void failed(const QString& purpose, const QString& message);

 private:
  struct Job;

  void finish(const QString& purpose, const std::shared_ptr<Job>& job, const std::exception_ptr& failure);
  void announceProgress();

  std::map<QString, std::shared_ptr<Job>> jobs_;
  std::int64_t submitted_ = 0;
  QTimer ticker_;
  QThreadPool pool_;
};

// The text to show for a failure.
QString messageOf(const std::exception_ptr& failure, const OptionWording& wording = asControl);

}  // namespace asnmf
