#include "core/running/workload.h"

#include <algorithm>

#include "tests/support/test_main.h"

namespace asnmf {

// Its clock moves only when a test says so.
struct FedWorkload {
  double now = 0;
  std::vector<Progress::State> states = {};
  Workload work{Progress({}, [this](const Progress::State& state) { states.push_back(state); }),
                [this] { return now; }};

  double left() const { return states.back().secondsLeft.value(); }
  bool neverTurnsBack() const { return std::ranges::is_sorted(states, {}, &Progress::State::done); }
  // Returns the time left that was said at its start.
  double run(int step, double seconds) {
    work.begin(step).report("Step");
    now += seconds;
    work.end(step);
    return left();
  }
};

class WorkloadTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void costsAreLearntByKind() {
    FedWorkload fed;
    for (int repeat = 0; repeat < 3; ++repeat) {
      fed.work.add("quick", 1);
      fed.work.add("slow", 3);
    }
    QCOMPARE(fed.run(0, 1), 0);
    // Most of the rest is a guess, and a bad one.
    QCOMPARE(fed.run(1, 100), 0);
    QCOMPARE(fed.run(2, 1), 202);
    QCOMPARE(fed.run(3, 100), 201);
    QCOMPARE(fed.run(4, 1), 101);
    QCOMPARE(fed.run(5, 100), 100);
    QVERIFY(fed.neverTurnsBack());
  }

  void oneLongStepMovesTheBar() {
    FedWorkload fed;
    const Progress step = fed.work.begin(fed.work.add("search", 1));
    fed.now = 2;
    step.report("Tuning", 1, 100);
    QCOMPARE(fed.left(), 0);
    for (const int done : {25, 50, 75}) {
      fed.now = 2 * done;
      step.report("Tuning", done, 100);
      QCOMPARE(fed.left(), 200 - fed.now);
      QVERIFY(std::abs(100 * fed.states.back().share() - done) < 0.01);
    }
  }

  void stepsThatRunAtOnceDivideTheClock() {
    FedWorkload fed;
    for (int step = 0; step < 3; ++step) fed.work.add("fit", 1);
    const Progress first = fed.work.begin(0);
    fed.now = 2;
    const Progress second = fed.work.begin(1);
    first.report("First");
    second.report("Second");
    fed.now = 8;
    // The text changes only with news, or two steps would make it flicker.
    first.report("First", 1, 2);
    QCOMPARE(fed.states.back().activity, "Second");
    QCOMPARE(fed.work.end(0), 5);
    fed.now = 9;
    QCOMPARE(fed.work.end(1), 4);
  }

  void aStepThatIsLongOverdueMakesItSilent() {
    FedWorkload fed;
    for (int step = 0; step < 3; ++step) fed.work.add("command", 1);
    fed.run(0, 10);
    const Progress step = fed.work.begin(1);
    fed.now = 14;
    step.report("Waiting");
    QCOMPARE(fed.left(), 16);
    fed.now = 500;
    step.report("Waiting");
    QCOMPARE(fed.left(), 0);
    QVERIFY(fed.neverTurnsBack());
  }

  void aLaterStepCountsFromTheStartAndMayHaveStepsOfItsOwn() {
    FedWorkload fed;
    fed.work.add("cell", 1);
    fed.work.add("cell", 1);
    const int later = fed.work.add({}, 2);
    fed.run(0, 10);
    QCOMPARE(fed.run(1, 10), 30);
    Workload inner(fed.work.begin(later), [&] { return fed.now; });
    const Progress step = inner.begin(inner.add("hold-out", 7));
    fed.now += 5;
    step.report("Measuring", 1, 4);
    QCOMPARE(fed.left(), 15);
  }

  void aPartFillsItsShareAndNeverTurnsBack() {
    std::vector<double> shares;
    const Progress whole({}, [&](const Progress::State& state) { shares.push_back(state.share()); });
    const Progress part = whole.part(0.5, 1);
    part.report("Starting");
    part.report("Iterating", 1, 2);
    part.report("Refitting");
    QCOMPARE(shares, (std::vector{0.5, 0.75, 0.75}));
  }
};

ASNMF_REGISTER_TEST(WorkloadTest)

}  // namespace asnmf

#include "workload_test.moc"
