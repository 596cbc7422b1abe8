#include "core/base/memory.h"

#include <QTemporaryDir>

#include <cmath>
#include <future>

#include "tests/support/test_main.h"

namespace asnmf {

class MemoryTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void theTightestControlGroupCounts() {
    const QTemporaryDir root;
    test::writeFile(root.filePath("job/memory.max"), "2000\n");
    test::writeFile(root.filePath("job/step/memory.max"), "max\n");
    QCOMPARE(controlGroupLimit("0::/job/step\n", root.path()), 2000.0);
    QVERIFY(std::isinf(controlGroupLimit("0::/other\n", root.path())));
    // Version 1, in a container that sees its own group as the root.
    test::writeFile(root.filePath("memory/memory.limit_in_bytes"), "500\n");
    QCOMPARE(controlGroupLimit("5:cpu:/job\n4:memory:/docker/1f\n", root.path()), 500.0);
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
