#include "core/evaluation/evaluate.h"
#include "core/evaluation/listed_scorer.h"
#include "core/evaluation/protocols.h"
#include "core/report/common/compare_text.h"
#include "core/running/split_names.h"
#include "tests/support/reading.h"
#include "tests/support/studies.h"

namespace asnmf {

class SeenTest : public QObject {
  Q_OBJECT

  // The first 12 rows make a, b, c, d the order of popularity. Then u buys b again, and d, and at last a
  // again.
  const DatasetPtr data_ = test::loadBytes(
      "user,item,time\nu,a,1\nu,b,2\nv,a,3\nv,b,4\nv,c,5\nw,a,6\nw,b,7\nw,c,8\nw,d,9\nx,a,10\nx,a,11\nx,a,"
      "12\n"
      "u,b,13\nu,d,14\nu,b,15\nu,d,16\nu,b,17\nu,d,18\nu,d,19\nu,d,20\n");

  Split splitWith(Seen seen) const {
    return makeSplit(*data_, {.kind = SplitKind::Time, .rate = 60, .seen = seen});
  }
  static Scores popularOn(const Split& split) {
    return evaluate(split, *modelNamed(kPopularModel).train(split.train, {}, {}), {2, 4});
  }

 private Q_SLOTS:
  void aSeenItemIsACandidateAndAHitUnderEveryProtocol() {
    // u's list is c d, with the test item d.
    const Scores excluded = popularOn(splitWith(Seen::Excluded));
    QCOMPARE(excluded.at({Protocol::Full, Metric::Recall, 2}).value, 1.0);
    // Now it is a b c d, with the test items b and d. The last tenth holds d alone.
    const Split split = splitWith(Seen::Allowed);
    const Scores allowed = popularOn(split);
    QCOMPARE(allowed.at({Protocol::Full, Metric::Recall, 2}).value, 0.5);
    QCOMPARE(allowed.at({Protocol::Full, Metric::Recall, 4}).value, 1.0);
    QCOMPARE(allowed.at({Protocol::FullShared, Metric::Ndcg, 4}).value, 1 / std::log2(5.0));
    QCOMPARE(NegativeSampler(split).candidates(0), 2);
    QCOMPARE(allowed.at({Protocol::Sampled, Metric::HitRate, 2}).value, 0.5);
  }

  void anOutsideListMayHoldSeenItems() {
    const Split split = splitWith(Seen::Allowed);
    const ListedScorer listed(split, {4, {0, 2, 2, 2, 2}, {1, 3}, {2, 1}}, true);
    QCOMPARE(evaluateScores(split, listed, {2}).at({Protocol::Full, Metric::Ndcg, 2}).value, 1.0);
  }

  void anExportedSplitsNameSaysSo() {
    const SplitName name = SplitName::of(splitWith(Seen::Allowed).spec, {.minPerUser = 5});
    QCOMPARE(name.stem(), "rate60-seed0-time-seen-users5");
    QCOMPARE(SplitName::inFile("scores-" + name.stem() + ".csv").tag, name.tag);
    QCOMPARE(name.options(), "--split time --seen allowed --min-user-interactions 5 --rates 60 --seed 0");
  }

  void itIsSavedAndNamedAndChangesOnlyTheRequestsThatItActsOn() {
    Document document = test::smallDocument();
    Study& study = document.study;
    const auto changes = [&](TrainedOn part) {
      Study other = study;
      other.seen = Seen::Excluded;
      const CellKey cell = study.shownCell("wmf");
      return study.fitRequest(*data_, cell, part).key() != other.fitRequest(*data_, cell, part).key();
    };
    study.seen = Seen::Allowed;
    QVERIFY(!changes(TrainedOn::Split) && changes(TrainedOn::AllData));
    QVERIFY(!conditionsOf(study, {"wmf"}).contains("seen"));
    study.split = SplitKind::Time;
    QVERIFY(changes(TrainedOn::Split) && !changes(TrainedOn::Items));
    QVERIFY(conditionsOf(study, {"wmf"}).contains("seen items allowed"));
    document.attach(0, *test::smallDataset());
    QCOMPARE(test::reopened(document).study.seen, Seen::Allowed);
  }
};

ASNMF_REGISTER_TEST(SeenTest)

}  // namespace asnmf

#include "seen_test.moc"
