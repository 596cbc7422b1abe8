#include <algorithm>
#include <cmath>

#include "tests/support/command.h"
#include "tests/support/test_main.h"

namespace asnmf {

class PartsRealDataTest : public QObject {
  Q_OBJECT

  using Rows = QList<QMap<QString, QString>>;

  const test::Folder folder_{};

  // The rows of one file that `asnmf parts` writes.
  Rows written(const QString& file, const QString& matrix, const QStringList& options) const {
    const test::Outcome outcome =
        test::runProgram(QStringList{"parts", test::realData("matrices/" + matrix), "--out",
                                     folder_.filePath(matrix), "--dpi", "50"} +
                         options);
    if (outcome.exitCode != 0) qFatal("%s", qPrintable(outcome.errors));
    return test::readCsvRows(folder_.filePath(matrix + '/' + file));
  }

  static double cosine(const Rows& first, const QString& name, const Rows& second, const QString& other) {
    double product = 0;
    double firstSquares = 0;
    double secondSquares = 0;
    for (qsizetype row = 0; row < first.size(); ++row) {
      const double a = first[row][name].toDouble();
      const double b = second[row][other].toDouble();
      product += a * b;
      firstSquares += a * a;
      secondSquares += b * b;
    }
    return product / std::sqrt(firstSquares * secondSquares);
  }

 private Q_SLOTS:
  void initTestCase() { ASNMF_REQUIRE_REAL_DATA(); }

  void findsTheKnownParts_data() {
    QTest::addColumn<QString>("matrix");
    QTest::addColumn<int>("rank");
    QTest::newRow("5 signatures") << "signatures-5.csv" << 5;
    QTest::newRow("15 signatures") << "signatures-15.csv" << 15;
    QTest::newRow("swimmer") << "swimmer.zip" << 16;
    QTest::newRow("intensities") << "golub.tsv" << 4;
  }
  void findsTheKnownParts() {
    QFETCH(QString, matrix);
    QFETCH(int, rank);
    const Rows parts = written("parts.csv", matrix,
                               {"--rank", "auto", "--ranks", QString("%1-%2").arg(rank - 1).arg(rank + 1)});
    QCOMPARE(parts.front().size(), 1 + rank);
    if (!matrix.endsWith(".csv")) return;
    const Rows truth = test::readCsvRows(test::realData("matrices/" + matrix.replace(".csv", "-truth.csv")));
    const QStringList signatures = truth.front().keys().filter("SBS");
    QCOMPARE(signatures.size(), rank);
    for (const QString& signature : signatures) {
      double best = 0;
      for (int part = 1; part <= rank; ++part)
        best = std::max(best, cosine(truth, signature, parts, QString("part_%1").arg(part)));
      QVERIFY2(best >= 0.9, qPrintable(signature));
    }
  }

  void labelsRightly_data() {
    QTest::addColumn<QString>("matrix");
    QTest::addColumn<QString>("rank");
    QTest::addColumn<double>("least");
    QTest::newRow("faces") << "orl-faces.zip"
                           << "40" << 0.94;
    QTest::newRow("digits") << "digits.csv"
                            << "24" << 0.975;
  }
  void labelsRightly() {
    QFETCH(QString, matrix);
    QFETCH(QString, rank);
    QFETCH(double, least);
    double sum = 0;
    for (const auto& row :
         written("results.csv", matrix, {"--rank", rank, "--rates", "60", "--repeats", "3"}))
      sum += row["model"] == "as-nmf" ? row["value"].toDouble() : 0;
    QVERIFY2(sum / 3 >= least, qPrintable(QString::number(sum / 3)));
  }
};

ASNMF_REGISTER_TEST(PartsRealDataTest)

}  // namespace asnmf

#include "parts_real_data_test.moc"
