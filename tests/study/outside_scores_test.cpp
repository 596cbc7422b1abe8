#include "core/running/outside_scores.h"

#include <QTemporaryDir>

#include "core/evaluation/evaluate.h"
#include "core/running/runner.h"
#include "core/running/score_files.h"
#include "core/running/split_files.h"
#include "core/study/parse_options.h"
#include "core/study_file/study_file.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class OutsideScoresTest : public QObject {
  Q_OBJECT

  const QTemporaryDir folder_;
  const DatasetPtr data_ = test::smallDataset();
  const Split split_ = makeSplit(*data_, {});

  Scores scoresOf(const QByteArray& content) const {
    return evaluateOutside({"Mine", test::writeFile(folder_.filePath("scores.csv"), content)}, *data_, split_,
                           {10}, {});
  }

 private Q_SLOTS:
  void builtInScoresReadBackToTheSameMetrics_data() {
    QTest::addColumn<QString>("model");
    QTest::addColumn<bool>("ratings");
    for (const char* model : {"as-nmf", "bpr", "popular"}) QTest::newRow(model) << model << false;
    QTest::newRow("wmf, ratings") << "wmf" << true;
  }

  void builtInScoresReadBackToTheSameMetrics() {
    QFETCH(QString, model);
    QFETCH(bool, ratings);
    // Ids that a spreadsheet would run, or that need quotes, must survive the trip.
    Dataset awkward = *data_;
    awkward.users = IdTable::numbered(data_->users.size(), "=1+");
    awkward.items = IdTable::numbered(data_->items.size(), "a,\"b\" ");
    const DatasetPtr data = share(awkward);
    Study study = test::smallDocument().study;
    study.task = ratings ? Task::Ratings : Task::Ranking;
    Trainer trainer(0);
    const CellKey key = Study().cellKey(model, 60, 4, 1);
    const QString path = folder_.filePath(model + ".csv");
    writeScoreFile(study, *data, key, trainer, path, {});

    const Split split = makeSplit(*data, study.splitSpec(60, 1));
    const Scores own =
        evaluate(split, *trainer.fit(*data, study.fitRequest(*data, key), nullptr, {})->model, study.ks);
    const Scores readBack = evaluateOutside({"Mine", path}, *data, split, study.ks, {});
    QCOMPARE(readBack.size(), own.size());
    for (const auto& [measure, score] : own) QVERIFY(readBack.at(measure).value == score.value);
  }

  void testItemsAndNegativesAllowOnlyTheSampledProtocol() {
    Trainer trainer(0);
    writeSplitFiles(test::smallDocument().study, *data_, trainer, folder_.path(), {});
    QByteArray content = "Score;Item;User\n";
    for (const auto& [file, score] :
         {std::pair{"test-rate80-seed0.csv", "0,9"}, {"negatives-rate80-seed0.csv", "0,1"}}) {
      for (const QByteArray& line : test::readFile(folder_.filePath(file)).trimmed().split('\n').mid(1)) {
        content += QByteArray(score) + ';' + line.split(',')[1] + ';' + line.split(',')[0] + '\n';
      }
    }
    const Scores scores = scoresOf(content);
    QCOMPARE(scores.size(), 2U);
    QCOMPARE(scores.at({Protocol::Sampled, Metric::Ndcg, 10}).value, 1.0);
  }

  void scoresThatDifferOnlyInDoublePrecisionDoNotTie() {
    QByteArray content;
    for (Index user = 0; user < data_->users.size(); ++user) {
      for (Index item = 0; item < data_->items.size(); ++item) {
        const char* score = split_.test.row(user).contains(item) ? "0.99999999999" : "0.99999999998";
        content +=
            QString("%1,%2,%3\n").arg(data_->users.text(user), data_->items.text(item), score).toUtf8();
      }
    }
    QCOMPARE(scoresOf(content).at({Protocol::Full, Metric::Ndcg, 10}).value, 1.0);
  }

  void badRowsAreNamed_data() {
    QTest::addColumn<QByteArray>("content");
    QTest::addColumn<QString>("cause");
    QTest::newRow("unknown user") << QByteArray("user,item,score\nnobody,1,0.5\n") << "nobody";
    QTest::newRow("no number") << QByteArray("user,item,score\n1,1,0.5\n1,2,high\n") << "line 3";
    QTest::newRow("not finite") << QByteArray("user,item,score\n1,1,nan\n") << "line 2";
    QTest::newRow("repeat") << QByteArray("1,1,0.5\n1,1,0.7\n") << "more than one score";
    QTest::newRow("too few rows") << QByteArray("1,1,0.5\n1,2,0.7\n") << "allow no protocol";
    QTest::newRow("two columns") << QByteArray("1,1\n1,2\n") << "score";
  }

  void badRowsAreNamed() {
    QFETCH(QByteArray, content);
    QFETCH(QString, cause);
    const QString message = test::errorOf([&] { scoresOf(content); });
    QVERIFY2(message.contains(cause), qPrintable(message));
  }

  void oneFileIsNeverScoredOnSeveralSplits() {
    Study study = test::smallDocument().study;
    test::writeFile(folder_.filePath("s-80-1.csv"), "");
    QVERIFY(
        test::errorOf([&] { findScoreFiles(study, 0, folder_.filePath("s-80-1.csv")); }).contains("{rate}"));
    study.outside = findOutsideModel({study, {}, {DatasetResults()}}, "Mine",
                                     folder_.filePath("s-{rate}-{seed}.csv"), false, 0);
    QCOMPARE(std::ranges::count(study.cells(0), QString("Mine"), &CellKey::model), 1);
  }

  void scoresForAnotherSplitOrOtherFiltersAreRefusedWithTheirOptions() {
    const QTemporaryDir folder;
    Study study = test::smallDocument().study;
    study.rates = {80};
    study.repeats = 1;
    for (const char* name :
         {"a/s-rate80-seed0.csv", "b/s-rate80-seed0-user-time-minm2p5-users5.csv", "c/mine.csv"})
      test::writeFile(folder.filePath(name), "");
    const auto refusalOf = [&](const char* pattern) {
      return test::errorOf([&] { findScoreFiles(study, 0, folder.filePath(pattern)); });
    };
    QCOMPARE(refusalOf("a") + refusalOf("c/mine.csv"), "");
    QVERIFY(
        refusalOf("b").contains("--split user-time --min-value -2.5 --min-user-interactions 5 --rates 80"));
    study.data[0].import.keep = QStringList{"event=click"};
    QVERIFY(refusalOf("a").contains("another split: --split random --rates 80 --seed 0."));
    study.data[0].import = {.minValue = -2.5, .minUserInteractions = 5};
    study.split = SplitKind::UserTime;
    QCOMPARE(refusalOf("b") + refusalOf("b/s-rate{rate}-seed{seed}.csv"), "");
    for (const char* other : {"a", "a/s-rate{rate}-seed{seed}.csv", "c/mine.csv"})
      QVERIFY(refusalOf(other).contains("another split: --split random"));
  }

  void scoresAreRefusedWhenTheStudysSplitChangesOrTheirNameLies() {
    const QTemporaryDir folder;
    Study study = test::smallDocument().study;
    study.models = QStringList{"popular"};
    Trainer trainer(0);
    const QString path = folder.filePath("scores-rate80-seed0.csv");
    writeScoreFile(study, *data_, {"wmf", 80, 4, 0}, trainer, path, {});
    study.outside = {{"Mine", path, 0, study.splitSpec(80, 0)}};
    study.split = SplitKind::Time;
    const auto failure = [&] {
      return runStudy(study, 0, *data_, {}, trainer, {}).failureSentences().join(' ');
    };
    QVERIFY(failure().contains("another split: --split random --rates 80 --seed 0."));

    // An older study's files have no tag, and are judged by their content alone.
    study.outside = {{"Mine", path, 0, study.splitSpec(80, 0), true}};
    QVERIFY(failure().contains("By the pairs that it leaves out"));

    const QString renamed = folder.filePath("top-rate80-seed0-time.csv");
    QVERIFY(QFile::rename(path, renamed));
    study.outside = {{"Mine", renamed, 0, study.splitSpec(80, 0), true}};
    QVERIFY(failure().contains("By the pairs that it leaves out"));
    QVERIFY(failure().contains("another split: --split random --rates 80 --seed 0."));
  }

  void filesAsProgramsWriteThemGiveTheSameMetrics() {
    const Split split = makeSplit(*data_, {.rate = 10});
    QVERIFY(split.train.byItem.nonEmptyRows() < split.train.items());
    // Low numbers first, and items without training data last. `row` gets the user, the item and its place.
    const auto ndcgOf = [&](QByteArray content, const std::function<QString(Index, Index, int)>& row,
                            bool topLists = false) {
      for (Index user = 0; user < data_->users.size(); ++user) {
        for (Index item = 0, place = 0; item < data_->items.size(); ++item) {
          const bool isOffered = split.ranks(item) && !split.histories().row(user).contains(item);
          content += row(user + 1, item + 1, isOffered ? ++place : 0).toUtf8();
        }
      }
      const QString path = test::writeFile(folder_.filePath("scores.csv"), content);
      return evaluateOutside({"Mine", path, 0, {}, topLists}, *data_, split, {10}, {})
          .at({Protocol::Full, Metric::Ndcg, 10})
          .value;
    };
    const auto rows = [](const char* offered, const char* other = nullptr, int longest = 999,
                         int shortOne = 999) {
      return [=](Index user, Index item, int place) {
        if (place == 0) return other == nullptr ? QString() : QString(other).arg(user).arg(item);
        return place > (user % 2 == 0 ? shortOne : longest) ? QString()
                                                            : QString(offered).arg(user).arg(item).arg(place);
      };
    };
    const double plain = ndcgOf("", rows("%1,%2,-%3\n", "%1,%2,-999\n"));
    QVERIFY(plain > 0);
    QCOMPARE(ndcgOf("", rows("%1,%2,-%3\n", "%1,%2,-Infinity\n")), plain);
    QCOMPARE(ndcgOf("", rows("%1.0,%2.000e+00,-%3\n")), plain);
    QCOMPARE(ndcgOf("user,item,rank\n", rows("%1,%2,%3\n", nullptr, 10, 10), true), plain);
    QVERIFY(test::errorOf([&] {
              ndcgOf("", rows("%1,%2,%3\n", nullptr, 10, 10), true);
            }).contains("user,item,rank"));
    const double halfShort = ndcgOf("", rows("%1,%2,-%3\n", nullptr, 10, 3), true);
    QVERIFY(ndcgOf("", rows("%1,%2,-%3\n", nullptr, 3, 3), true) < halfShort && halfShort < plain);
  }

  void trueValuesAreNeverTakenForPredictions() {
    const Split split = makeSplit(*data_, {.task = Task::Ratings});
    const auto rmseOf = [&](QByteArray content) {
      for (Index user = 0; user < split.test.rows(); ++user) {
        for (auto entry = split.test.offsets[user]; entry < split.test.offsets[user + 1]; ++entry) {
          const float value = split.test.values[entry];
          content += QString("%1,%2,%3,%4\n")
                         .arg(user + 1)
                         .arg(split.test.indices[entry] + 1)
                         .arg(value)
                         .arg(value > 3 ? value - 1 : value + 1)
                         .toUtf8();
        }
      }
      const QString path = test::writeFile(folder_.filePath("scores.csv"), content);
      return evaluateOutside({"Mine", path}, *data_, split, {}, {})
          .at({Protocol::Ratings, Metric::Rmse, 0})
          .value;
    };
    QCOMPARE(rmseOf("user,item,score,prediction\n"), 1.0);
    QVERIFY(test::errorOf([&] { rmseOf("user,item,score,mine\n"); }).contains("holds the true values"));
  }

  void scoresForDataThatHaveChangedAreRefused() {
    const QTemporaryDir folder;
    Document document = test::smallDocument();
    Trainer trainer(0);
    const QString path = folder.filePath("scores.csv");
    writeScoreFile(document.study, *test::smallDataset(), {"wmf", 80, 4, 0}, trainer, path, {});
    document.study.outside = {{"Mine", path, 0, document.study.splitSpec(80, 0)}};
    document = test::completed(document);
    document.alignResults();
    saveStudy(document, folder.filePath("study.asnmf"));

    Dataset changed = *test::smallDataset();
    changed.isInteraction[0] = 0;
    const Study saved = openStudy(folder.filePath("study.asnmf")).study;
    const DatasetResults results = runStudy(saved, 0, *share(changed), {}, trainer, {});
    QVERIFY(results.failures.at({"Mine", 80, 0, 0}).message.contains("before it changed"));
    QCOMPARE(results.countMissing(saved, 0), 1);
  }

  void aFilesNameSaysWhichSplitItIsFor() {
    const QTemporaryDir folder;
    const Study study = test::smallDocument().study;
    for (const char* name : {"a-rate80-seed0.csv", "a-rate80-seed1.csv", "a-rate70-seed1.csv",
                             "test-rate80-seed0.csv", "items.csv"})
      test::writeFile(folder.filePath(name), "");
    const auto splitsOf = [&](const QString& pattern) {
      QStringList stems;
      for (const OutsideScores& scores : findScoreFiles(study, 0, folder.filePath(pattern)))
        stems << SplitName::of(scores.split, {}).stem();
      return stems.join(' ');
    };
    QCOMPARE(splitsOf("a-rate80-seed1.csv"), "rate80-seed1");
    for (const char* several : {".", "a-*.csv", "a-rate80-seed{seed}.csv"})
      QCOMPARE(splitsOf(several), "rate80-seed0 rate80-seed1");
    QVERIFY(test::errorOf([&] {
              splitsOf("a-rate70-seed1.csv");
            }).contains("--split random --rates 70 --seed 1"));
    test::writeFile(folder.filePath("b-rate80-seed1.csv"), "");
    QVERIFY(test::errorOf([&] { splitsOf("."); }).contains("both for the split rate80-seed1"));
  }
};

ASNMF_REGISTER_TEST(OutsideScoresTest)

}  // namespace asnmf

#include "outside_scores_test.moc"
