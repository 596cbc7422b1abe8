#include "core/stability/churn.h"

#include <QTemporaryDir>

#include "core/base/files.h"
#include "core/report/stability/churn_figures.h"
#include "core/running/refits.h"
#include "core/running/score_files.h"
#include "core/running/split_files.h"
#include "core/stability/churn_comparison.h"
#include "core/study_file/study_file.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class ChurnTest : public QObject {
  Q_OBJECT

  const DatasetPtr data_ = test::smallDataset();

  static Document oneSplit() {
    Document document = test::smallDocument();
    document.study.models = QStringList{"as-nmf"};
    document.study.rates = {80};
    document.study.repeats = 1;
    return document;
  }

  Document measured(Document document) const {
    document = test::completed(document);
    Trainer trainer(0);
    DatasetResults& results = document.results[0];
    measureChurn(document.study, 0, *data_, cellsLackingChurn(document.study, 0, results), results, trainer,
                 {});
    return document;
  }

  static QString stemOf(const Document& document) {
    return SplitName::of(document.study.splitSpec(80, 0), {}).stem();
  }

  // With AS-NMF's scores and refits in `folder`.
  void writeRefits(const Document& document, const QTemporaryDir& folder) const {
    Trainer trainer(0);
    writeSplitFiles(document.study, *data_, trainer, folder.path(), {});
    writeScoreFile(document.study, *data_, {"as-nmf", 80, 4, 0}, trainer,
                   folder.filePath("s-" + stemOf(document) + ".csv"), {}, CsvText::Guarded, WithRefits::Yes);
  }

  Document withOutside(Document document, const QTemporaryDir& folder) const {
    document.attach(0, *data_);
    document.study.outside = findOutsideModel(document, "Mine", folder.path(), false, 0);
    return document;
  }

  const Churn* churnOf(const Document& document, const QString& model) const {
    return document.results[0].churn(document.study, 0, document.study.cellKey(model, 80, 4, 0));
  }

 private Q_SLOTS:
  void pairedTestsAreOverUsersAndSurviveSaving() {
    Document document = test::smallDocument();
    document.study.models = QStringList{"as-nmf", "bpr"};
    document.study.variants = {{"Short", "as-nmf"}};
    document.study.settings["Short"] = {{"iterations", 1.0}};
    document = test::reopened(measured(document));

    std::vector<double> differences(data_->users.size());
    for (const int seed : {0, 1}) {
      for (const auto& [model, sign] : {std::pair{"Short", 0.5}, {"bpr", -0.5}}) {
        const auto shares = document.results[0]
                                .churn(document.study, 0, {model, 80, 4, seed})
                                ->at(Refit::Reduced, 10)
                                ->pairedUsers();
        for (std::size_t user = 0; user < differences.size(); ++user)
          differences[user] += sign * shares.at(user);
      }
    }
    const ChurnComparison comparison(document.study, 0, document.results[0], {80, 4}, Refit::Reduced, 10);
    const Comparison test = comparison.tests().between("Short", "bpr", {}).value();
    QVERIFY(std::abs(test.difference - comparison.estimate("Short")->mean +
                     comparison.estimate("bpr")->mean) < 1e-6);
    QVERIFY(std::abs(*test.margin - *estimateMean(differences).margin) < 1e-6);
    QVERIFY(test.users == 150 && test.adjustedPValue >= test.pValue && comparison.estimate("bpr")->margin);
    QCOMPARE(comparison.tests().comparisons.size(), 3U);
    QVERIFY(comparison.estimate("Short")->mean != comparison.estimate("as-nmf")->mean);
    QCOMPARE(churnByModel(document, 0, LineKind::Churn).dotPlot.value().rows.size(), 3U);
    QVERIFY(churnVerdict(document, 0, LineKind::Churn).contains("significantly"));
  }

  void manyUsersAreThinnedForTheTestsButNotForTheMean() {
    std::vector<double> shares(2 * kMostPairedUsers + 1, 0.25);
    shares[1] = NAN;
    const ListChurn churn = ListChurn::of(shares);
    QCOMPARE(churn.users, 2 * kMostPairedUsers);
    QCOMPARE(churn.pairedUsers(), std::vector<float>(2 * kMostPairedUsers / 3 + 1, 0.25F));
  }

  void goingBackMeasuresNothing() {
    Document document = measured(oneSplit());
    document.study.settings["as-nmf"]["iterations"] = 2.0;
    QVERIFY(churnOf(document, "as-nmf") == nullptr);
    document = measured(document);
    document.study.settings.clear();
    QVERIFY(cellsLackingChurn(document.study, 0, document.results[0]).empty());
  }

  void refitFilesGiveTheModelsOwnChurn_data() {
    QTest::addColumn<bool>("ratings");
    QTest::addColumn<bool>("newUsers");
    QTest::newRow("ranking") << false << false;
    QTest::newRow("new users") << false << true;
    QTest::newRow("ratings") << true << false;
  }

  void refitFilesGiveTheModelsOwnChurn() {
    QFETCH(bool, ratings);
    QFETCH(bool, newUsers);
    Document document = oneSplit();
    document.study.task = ratings ? Task::Ratings : Task::Ranking;
    document.study.split = newUsers ? SplitKind::NewUsers : SplitKind::Random;
    const QTemporaryDir folder;
    writeRefits(document, folder);
    document = measured(withOutside(document, folder));
    QCOMPARE(churnOf(document, "Mine")->values.size(), 4U);
    QVERIFY(churnOf(document, "Mine")->values == churnOf(document, "as-nmf")->values);
    QVERIFY(churnOf(document, "Mine")->at(Refit::Reduced, 10)->mean > 0);
    for (const auto& [measure, score] : document.results[0].current({"as-nmf", 80, 4, 0})->scores)
      QCOMPARE(document.results[0].current({"Mine", 80, 0, 0})->scores.at(measure).value, score.value);

    const auto lines = [&](const char* name) {
      return test::readFile(folder.filePath(name + stemOf(document) + ".csv")).count('\n') - 1;
    };
    QCOMPARE(lines("reduced-"), lines("train-") - lines("train-") / 100);
  }

  void oneRefitIsEnoughAndIsWatchedLikeTheScores() {
    const QTemporaryDir folder;
    writeRefits(oneSplit(), folder);
    const QString refit = folder.filePath("s-rate80-seed0-refit.csv");
    QVERIFY(QFile::remove(folder.filePath("s-rate80-seed0-reseed.csv")));
    saveStudy(measured(withOutside(oneSplit(), folder)), folder.filePath("saved.asnmf"));
    Document document = openStudy(folder.filePath("saved.asnmf"));
    QCOMPARE(churnByModel(document, 0, LineKind::Churn).dotPlot.value().rows.size(), 2U);
    QCOMPARE(churnByModel(document, 0, LineKind::SeedChurn).dotPlot.value().rows.size(), 1U);
    QVERIFY(!test::errorOf([&] { writeFileAtomically(refit, "x"); }).isEmpty());

    test::writeFile(refit, "user,item,score\n1,1,0.5\n");
    document.study.outside[0].rehash();
    document.alignResults();
    QVERIFY(churnOf(document, "Mine") == nullptr &&
            document.results[0].current({"Mine", 80, 0, 0}) != nullptr);
    QVERIFY(test::errorOf([&] { measured(document); }).contains("every scored user's top 5"));
  }
};

ASNMF_REGISTER_TEST(ChurnTest)

}  // namespace asnmf

#include "churn_test.moc"
