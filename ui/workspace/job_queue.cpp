#include "ui/workspace/job_queue.h"

#include <QCoreApplication>

#include <mutex>

namespace asnmf {

struct JobQueue::Job {
  std::int64_t number = 0;
  std::stop_source stop;
  ErrorHandler onError;

  std::mutex mutex;  // Guards `latest`.
  Progress::State latest;
};

JobQueue::JobQueue() {
  // These threads mostly wait for oneTBB's, so there are enough that a short job never queues behind long
  // ones.
  constexpr int kThreads = 16;
  constexpr int kProgressIntervalMs = 100;
  pool_.setMaxThreadCount(kThreads);
  ticker_.setInterval(kProgressIntervalMs);
  connect(&ticker_, &QTimer::timeout, this, &JobQueue::announceProgress);
  connect(this, &JobQueue::runningChanged, this, [this] {
    if (isIdle()) {
      ticker_.stop();
    } else if (!ticker_.isActive()) {
      ticker_.start();
    }
  });
}

JobQueue::~JobQueue() {
  for (const auto& [purpose, job] : jobs_) job->stop.request_stop();
  // An export may be waiting for this thread to draw its bars.
  while (!pool_.waitForDone(5)) QCoreApplication::sendPostedEvents(qApp, QEvent::MetaCall);
}

void JobQueue::submit(const QString& purpose, Work work, ErrorHandler onError) {
  std::shared_ptr<Job>& slot = jobs_[purpose];
  if (slot) slot->stop.request_stop();
  const auto job = slot = std::make_shared<Job>();
  job->number = ++submitted_;
  job->onError = std::move(onError);

  const auto remember = [job](const Progress::State& state) {
    const std::scoped_lock lock(job->mutex);
    job->latest = state;
  };
  const auto deliver = [this, job](std::function<void()> action) {
    const auto ifStillWanted = [job, action = std::move(action)] {
      if (!job->stop.stop_requested()) action();
    };
    QMetaObject::invokeMethod(this, ifStillWanted, Qt::QueuedConnection);
  };
  const Context context{Progress(job->stop.get_token(), remember), deliver};
  pool_.start([this, purpose, job, context, work = std::move(work)] {
    std::exception_ptr failure;
    try {
      context.progress.check();
      work(context);
    } catch (...) {
      failure = std::current_exception();
    }
    context.deliver([this, purpose, job, failure] { finish(purpose, job, failure); });
  });
  Q_EMIT runningChanged();
}

void JobQueue::finish(const QString& purpose, const std::shared_ptr<Job>& job,
                      const std::exception_ptr& failure) {
  jobs_.erase(purpose);
  Q_EMIT runningChanged();
  if (!failure) return;
  if (job->onError) {
    job->onError(failure);
  } else {
    Q_EMIT failed(purpose, messageOf(failure));
  }
}

void JobQueue::stop(const QString& purpose) {
  const auto job = jobs_.extract(purpose);
  if (job.empty()) return;
  job.mapped()->stop.request_stop();
  Q_EMIT runningChanged();
}

bool JobQueue::isWriting() const {
  return std::ranges::any_of(jobs_, [](const auto& job) { return job.first.startsWith(writing({})); });
}

void JobQueue::stopAll() {
  for (const auto& [purpose, job] : jobs_) job->stop.request_stop();
  jobs_.clear();
  Q_EMIT runningChanged();
}

void JobQueue::announceProgress() {
  std::pair<std::int64_t, Progress::State> newest{0, {"Working"}};
  for (const auto& [purpose, job] : jobs_) {
    const std::scoped_lock lock(job->mutex);
    if (!job->latest.activity.isEmpty() && job->number > newest.first) newest = {job->number, job->latest};
  }
  Q_EMIT progressed(newest.second);
}

QString messageOf(const std::exception_ptr& failure, const OptionWording& wording) {
  try {
    std::rethrow_exception(failure);
  } catch (const ImportQuestion& question) {
    return question.question().text(wording);
  } catch (const std::bad_alloc&) {
    return "There is not enough memory. Try a lower rank.";
  } catch (const std::exception& error) {
    return QString::fromUtf8(error.what());
  }
}

}  // namespace asnmf
