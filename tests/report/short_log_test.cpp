#include "core/explore/advice.h"
#include "core/io/sources/data_source.h"
#include "core/report/compare/comparison.h"
#include "core/running/runner.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

// A log in which two customers come back, after 85% of the rows, and nobody else does.
class ShortLogTest : public QObject {
  Q_OBJECT

  DatasetPtr log_;
  Document document_;
  Trainer trainer_{0};

 private Q_SLOTS:
  void initTestCase() {
    QByteArrayList lines;
    int time = 1'700'000'000;
    const auto buy = [&](int user, int item) {
      lines << QString("%1,%2,1,%3").arg(user).arg(item).arg(time).toUtf8();
    };
    for (int user = 0; user < 40; ++user, time += 3600) {
      for (int item = 0; item < 5; ++item) buy(user, (user % 4) * 3 + item);
      if (user != 33) continue;
      buy(0, 6);
      buy(1, 99);
    }
    const test::Folder folder;
    const DataSource source{test::writeRatings(folder.filePath("orders.csv"), lines)};
    log_ = loadDataset(source);
    Study& study = document_.study;
    study.data = {source};
    study.models = {"ease", "popular"};
    study.split = SplitKind::Time;
    study.rates = {80, 90};
    study.repeats = 1;
    document_.results = {runStudy(study, 0, *log_, {}, trainer_, {})};
  }

  void aSharedFailureIsSaidOnceWithItsRate() {
    const QStringList sentences = document_.results[0].failureSentences();
    QCOMPARE(sentences.size(), 1);
    QVERIFY2(sentences[0].startsWith("EASE and Popular failed in 2 runs at 90% training: ") &&
                 sentences[0].contains("Lower the training rate"),
             qPrintable(sentences[0]));
  }

  void barsOfTwoUsersSaySoAndStayWithinTheMetricsRange() {
    const Figure figure = kFigure(document_, 0);
    QVERIFY2(figure.stamp.contains("Only 2 users could be scored."), qPrintable(figure.stamp));
    const Point bar = figure.series[1].points.front();
    QCOMPARE(bar.low, 0.0);
    QCOMPARE(bar.high, 1.0);
  }

  void theBestModelSaysWhyItIgnoredTheTimes() {
    const QString reason = adviseOn(*log_, document_.study, kBestFactorModel, trainer_, {}).reason;
    QVERIFY2(reason.contains("from a random split") && reason.endsWith("A split by time would score nobody."),
             qPrintable(reason));
  }
};

ASNMF_REGISTER_TEST(ShortLogTest)

}  // namespace asnmf

#include "short_log_test.moc"
