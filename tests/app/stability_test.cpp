#include <QJsonDocument>
#include <QJsonObject>

#include "tests/support/command.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class StabilityCommandsTest : public QObject {
  Q_OBJECT

  const test::Folder folder_{};
  const QString data_ = test::writeRatings(folder_.filePath("ratings.csv"));
  const QStringList small_{"--models", "as-nmf,popular", "--rates", "60",    "--rank", "4", "--k",
                           "10",       "--repeats",      "1",       "--dpi", "72"};
  const QStringList bound_ =
      QString("bound --norm-x 2 --rank 4 --norm-u 2 --users 100 --items 50 --risk 0.5").split(' ');

 private Q_SLOTS:
  void boundPrintsTheWorkedValues() {
    const QJsonObject values =
        QJsonDocument::fromJson(test::runProgram(bound_ + QStringList{"--json"}).output.toUtf8()).object();
    QCOMPARE(values.keys(), (QStringList{"beta_fixed", "beta_updated", "bound_fixed", "bound_updated"}));
    QCOMPARE(values["beta_updated"].toDouble(), 336.0);
    QVERIFY(std::abs(values["bound_fixed"].toDouble() - 1758.777975) < 1e-6);
    QVERIFY(test::runProgram(bound_).output.contains("6152.742093"));
  }

  void badInputNamesItsCause() {
    const QStringList stability{"stability", data_, "--out", folder_.filePath("bad")};
    for (const auto& [arguments, cause] :
         {std::pair<QStringList, QString>{bound_ + QStringList{"--delta", "1"}, "--delta"},
          {bound_ + QStringList{"--max-loss", "nan"}, "--max-loss"},
          {bound_.first(9) + QStringList{"--items", "0"}, "--items"},
          {stability + QStringList{"--measure", "beta"}, "no measurement called \"beta\""},
          {stability + QStringList{"--scale", "5,1"}, "rating scale"}}) {
      const test::Outcome outcome = test::runProgram(arguments);
      QVERIFY2(outcome.exitCode > 0 && outcome.output.isEmpty() && outcome.errors.contains(cause),
               qPrintable(outcome.errors));
    }
  }

  void stabilityWritesEveryQuantityAndRunReproducesIt() {
    const test::Outcome outcome =
        test::runProgram(QStringList{"stability", data_, "--out", folder_.filePath("first"), "--measure",
                                     "loss,churn,rank-sweep", "--largest-rank", "8"} +
                         small_);
    QVERIFY2(outcome.exitCode == 0, qPrintable(outcome.errors));
    QVERIFY(outcome.output.contains("With 95% confidence") &&
            outcome.output.contains("rank 4 has the best validation"));
    QVERIFY(folder_.read("first/stability.csv")
                .startsWith("dataset,task,split,model,rate,rank,seed,holdout,quantity,k,value"));
    QStringList quantities;
    for (const auto& row : test::readCsvRows(folder_.filePath("first/stability.csv"))) {
      if (row["model"] == "as-nmf" && row["value"].toDouble() > 0)
        quantities.append(row["holdout"] + ' ' + row["quantity"] + row["k"]);
    }
    quantities.sort();
    QCOMPARE(quantities, (QStringList{"interactions churn10", "interactions seed_churn10",
                                      "items beta_certified", "items beta_fixed", "items beta_measured",
                                      "items beta_updated", "items bound_fixed", "items bound_updated",
                                      "items certificate", "items heldout_loss", "items loss_spread",
                                      "items refit_spread", "items train_loss"}));

    const test::Outcome again = test::runProgram(
        {"run", folder_.filePath("first/stability.asnmf"), "--out", folder_.filePath("again")});
    QVERIFY2(again.errors.contains("4 stability measurements reproduced exactly"), qPrintable(again.errors));
    for (const QString file : {"/stability.csv", "/rank-sweep.csv", "/loss-by-rate.svg",
                               "/accuracy-by-churn.svg", "/sweep-agreement.svg"}) {
      QVERIFY(!folder_.read("first" + file).isEmpty());
      QCOMPARE(folder_.read("again" + file), folder_.read("first" + file));
    }
  }

  void aFailedRunKeepsWhatItMeasured() {
    const QString tiny = test::writeRatings(folder_.filePath("tiny.csv"),
                                            {"a,x,1,0", "a,y,2,0", "b,x,3,0", "b,z,4,0", "c,z,5,0"});
    const test::Outcome failed = test::runProgram(
        QStringList{"stability", tiny, "--out", folder_.filePath("tiny"), "--measure", "loss,rank-sweep"} +
        small_);
    QVERIFY2(failed.exitCode == 1 && failed.errors.contains("Measuring"), qPrintable(failed.errors));
    const test::Outcome resumed =
        test::runProgram({"stability", folder_.filePath("tiny/stability-unfinished.asnmf"), "--out",
                          folder_.filePath("tiny"), "--measure", "loss"});
    QVERIFY2(resumed.output.contains("on the 2 held out") && !resumed.errors.contains("Measuring"),
             qPrintable(resumed.errors));
  }

  void runCertifiesRatingsOnlyOnADeclaredScale() {
    const QStringList run =
        QStringList{"run", data_, "--task", "ratings", "--out", folder_.filePath("stars")} + small_;
    QVERIFY(test::runProgram(run).errors.contains("none is declared. Declare it with --scale"));
    QVERIFY(!folder_.read("stars/rmse-by-rate.csv").contains("certificate"));
    QVERIFY(
        test::runProgram(run + QStringList{"--scale", "1,4"}).errors.contains("scale of 1 to 4 leaves out"));
    QCOMPARE(test::runProgram(run + QStringList{"--scale", "1,5"}).exitCode, 0);
    QVERIFY(folder_.read("stars/rmse-by-rate.csv").contains("AS-NMF certificate,60%,"));
    QVERIFY(folder_.read("stars/stability.csv").contains(",beta_certified,") &&
            !folder_.read("stars/stability.csv").contains("beta_measured"));
  }

  void anOutsideModelGetsCertificatesAndWithItsRefitsChurn() {
    const QStringList study = QStringList{data_, "--split", "new-users"} + small_.first(10);
    const QString splits = folder_.filePath("splits");
    QCOMPARE(
        test::runProgram(QStringList{"splits", "--scores", "as-nmf", "--refits", "--out", splits} + study)
            .exitCode,
        0);
    QVERIFY(QFile::exists(splits + "/reduced-rate60-seed0-new-users.csv"));
    const test::Outcome outcome =
        test::runProgram(QStringList{"run", "--outside", "Mine=" + splits, "--line", "churn", "--dpi", "72",
                                     "--out", folder_.filePath("mine")} +
                         study);
    QVERIFY2(outcome.exitCode == 0, qPrintable(outcome.errors));
    for (const auto& [file, column] :
         {std::pair{"mine/certificates.csv", "lower"}, {"mine/stability.csv", "value"}}) {
      QMap<QString, QStringList> byModel;
      for (const auto& row : test::readCsvRows(folder_.filePath(file))) byModel[row["model"]] << row[column];
      QVERIFY(!byModel["Mine"].isEmpty());
      QCOMPARE(byModel["Mine"], byModel["as-nmf"]);
    }
    QCOMPARE(test::readCsvRows(folder_.filePath("mine/churn-comparisons.csv")).size(), 2 * 3);
  }

  void runMeasuresChurnForItsLine() {
    QCOMPARE(
        test::runProgram(
            QStringList{"run", data_, "--out", folder_.filePath("line"), "--line", "seed-churn"} + small_)
            .exitCode,
        0);
    QVERIFY(folder_.read("line/ndcg-by-k.csv").contains("AS-NMF seed churn,10,0."));
    QCOMPARE(test::readCsvRows(folder_.filePath("line/stability.csv")).size(), 4);
  }
};

ASNMF_REGISTER_TEST(StabilityCommandsTest)

}  // namespace asnmf

#include "stability_test.moc"
