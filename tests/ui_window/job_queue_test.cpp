#include "ui/workspace/job_queue.h"

#include <QSemaphore>
#include <QSignalSpy>

#include "tests/support/test_main.h"

namespace asnmf {

class JobQueueTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aResultAlreadyOnItsWayIsDropped() {
    JobQueue jobs;
    QSemaphore sent;
    QStringList landed;
    jobs.submit("slider", [&](const JobQueue::Context& job) {
      job.deliver([&] { landed.append("old"); });
      sent.release();
    });
    sent.acquire();
    jobs.compute(
        "slider", [](const Progress&) { return QString("new"); },
        [&](const QString& value) { landed.append(value); });
    QTRY_VERIFY(jobs.isIdle());
    QCOMPARE(landed, QStringList{"new"});
  }

  void onePurposeLeavesAnotherAlone() {
    JobQueue jobs;
    const auto endless = [](const JobQueue::Context& job) {
      for (;; QThread::msleep(1)) job.progress.check();
    };
    jobs.submit("stability", endless);
    jobs.submit("slider", endless);
    jobs.stop("slider");
    QVERIFY(jobs.isRunning("stability") && !jobs.isRunning("slider"));
    jobs.stopAll();
    QTRY_VERIFY(jobs.isDrained());
  }

  void aFailureIsReported() {
    JobQueue jobs;
    const QSignalSpy failures(&jobs, &JobQueue::failed);
    jobs.submit("open", [](const JobQueue::Context&) { throw Error("No such file."); });
    QTRY_COMPARE(failures.size(), 1);
    QCOMPARE(failures[0][1].toString(), "No such file.");
  }
};

ASNMF_REGISTER_TEST(JobQueueTest)

}  // namespace asnmf

#include "job_queue_test.moc"
