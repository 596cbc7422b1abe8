#include "core/base/memory.h"

#include <QTemporaryDir>

#include <cmath>
#include <future>

#include "core/base/process_limits.h"
#include "tests/support/test_main.h"

namespace asnmf {

class MemoryTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void theTightestControlGroupCounts() {
    const QTemporaryDir root;
    test::writeFile(root.filePath("job/memory.max"), "2000\n");
    test::writeFile(root.filePath("job/cpu.max"), "400000 100000\n");
    test::writeFile(root.filePath("job/step/memory.max"), "max\n");
    test::writeFile(root.filePath("job/step/cpu.max"), "75000 50000\n");
    test::writeFile(root.filePath("other/cpu.max"), "max 100000\n");
    QCOMPARE(controlGroupLimits("0::/job/step\n", root.path()).bytes, 2000.0);
    QCOMPARE(controlGroupLimits("0::/job/step\n", root.path()).processors, 1.5);
    QVERIFY(std::isinf(controlGroupLimits("0::/other\n", root.path()).bytes));
    QVERIFY(std::isinf(controlGroupLimits("0::/other\n", root.path()).processors));
  }

  // As a container sees them, with its own group as the root.
  void controlGroupsOfVersion1Count() {
    const QTemporaryDir root;
    const auto limits = [&] {
      return controlGroupLimits("5:cpu,cpuacct:/docker/1f\n4:memory:/docker/1f\n1:name=systemd:/\n",
                                root.path());
    };
    test::writeFile(root.filePath("memory/memory.limit_in_bytes"), "500\n");
    test::writeFile(root.filePath("cpu/cpu.cfs_period_us"), "100000\n");
    test::writeFile(root.filePath("cpu/cpu.cfs_quota_us"), "-1\n");
    QCOMPARE(limits().bytes, 500.0);
    QVERIFY(std::isinf(limits().processors));
    test::writeFile(root.filePath("cpu/cpu.cfs_quota_us"), "300000\n");
    QCOMPARE(limits().processors, 3.0);
  }

  void aSlurmJobKeepsToWhatItAskedFor() {
    QProcessEnvironment job;
    job.insert("SLURM_MEM_PER_NODE", "0");  // All that the node has.
    QVERIFY(std::isinf(slurmLimits(job).bytes));
    job.insert("SLURM_MEM_PER_CPU", "512");
    job.insert("SLURM_CPUS_ON_NODE", "4");
    QCOMPARE(slurmLimits(job).bytes, 2048.0 * 1024 * 1024);
    QCOMPARE(slurmLimits(job).processors, 4.0);
    job.remove("SLURM_MEM_PER_CPU");
    job.insert("SLURM_MEM_PER_NODE", "100");
    QCOMPARE(slurmLimits(job).bytes, 100.0 * 1024 * 1024);
  }

  void aJobWaitsForRoomAndCanBeStopped() {
    const double most = 0.6 * usableMemory();
    std::optional<MemoryReservation> first(std::in_place, most, Progress());
    std::stop_source stop;
    stop.request_stop();
    QVERIFY_THROWS_EXCEPTION(Stopped, MemoryReservation(most, Progress(stop.get_token())));
    const auto second = std::async(std::launch::async, [most] { const MemoryReservation memory(most, {}); });
    const std::future_status whileHeld = second.wait_for(std::chrono::milliseconds(100));
    first.reset();
    QCOMPARE(whileHeld, std::future_status::timeout);
    QCOMPARE(second.wait_for(std::chrono::seconds(60)), std::future_status::ready);
  }
};

ASNMF_REGISTER_TEST(MemoryTest)

}  // namespace asnmf

#include "memory_test.moc"
