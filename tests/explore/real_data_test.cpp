#include "core/io/sources/data_source.h"
#include "tests/explore/fold_in_overlap.h"
#include "tests/support/test_main.h"

namespace asnmf {

class ExploreRealDataTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase() { ASNMF_REQUIRE_REAL_DATA(); }

  void aLowRatingOfAFilmKeepsItsSequelsAway() {
    const DatasetPtr dataset = loadDataset({test::realData("ml-100k/u.data")}, {});
    Trainer trainer(0);
    Study study;
    study.task = Task::Ratings;
    const Recommender model = trainRecommender(trainer, dataset, study, "as-nmf", TrainedOn::AllData);
    const auto sequelsOffered = [&](float stars) {
      // Star Wars; The Empire Strikes Back and Return of the Jedi.
      const TopList list = listForNewcomer(model, IdKind::User, {{*dataset->items.find("50"), stars}}, {20});
      return std::ranges::count_if(list.entries, [&](const Suggestion& entry) {
        return QStringList{"172", "181"}.contains(dataset->items.text(entry.index));
      });
    };
    QCOMPARE(sequelsOffered(1), 0);
    QVERIFY(sequelsOffered(5) > 0);
  }

  void aFoldedInHistoryGivesNineOfTheTrainedTopTen() {
    const DatasetPtr dataset = loadDataset({test::realData("ml-100k/u.data")}, {});
    Trainer trainer(0);
    for (const Task task : {Task::Ranking, Task::Ratings}) {
      Study study;
      study.task = task;
      const double kept =
          test::foldInOverlap(trainRecommender(trainer, dataset, study, "as-nmf", TrainedOn::AllData), 1);
      qInfo("%.2f of 10 for %s", kept, task == Task::Ranking ? "ranking" : "ratings");
      QVERIFY(kept >= 9);
    }
  }
};

ASNMF_REGISTER_TEST(ExploreRealDataTest)

}  // namespace asnmf

#include "real_data_test.moc"
