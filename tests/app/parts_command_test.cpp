#include <cmath>

#include "core/study/parts_study.h"
#include "core/study_file/study_file.h"
#include "tests/support/command.h"
#include "tests/support/test_main.h"

namespace asnmf {

class PartsCommandTest : public QObject {
  Q_OBJECT

  const test::Folder folder_{};
  // Twelve samples that mix two parts exactly, each mostly the one of its label.
  const QString table_ =
      test::writeFile(path("mixtures.csv"), test::readFile(test::fixture("version-6.csv")));

  QString path(const QString& name) const { return folder_.filePath(name); }
  QList<QMap<QString, QString>> rows(const QString& name) const { return test::readCsvRows(path(name)); }
  test::Outcome parts(const QString& out, const QStringList& options) const {
    return test::runProgram(QStringList{"parts", "--out", path(out), "--dpi", "50"} + options);
  }

 private Q_SLOTS:
  void writesPartsThatRebuildTheData() {
    const QString fresh = test::writeFile(
        path("new.csv"), "sample,e,d,c,b,a\n=1+1,0,0,10,20,40\nunknown,,,,,\nlast,1,1,1,1,1\n");
    const test::Outcome outcome = parts("out", {table_, "--rank", "2", "--ranks", "2-3", "--rates", "50",
                                                "--repeats", "1", "--predict", fresh});
    QVERIFY2(outcome.exitCode == 0, qPrintable(outcome.errors));
    QVERIFY(outcome.output.contains("Each row of mixtures.csv is a sample: 12 samples of 5 features."));
    const auto data = rows("mixtures.csv");
    const auto weights = rows("out/weights.csv");
    QCOMPARE(rows("out/parts.csv").size(), 5);
    for (qsizetype sample = 0; sample < data.size(); ++sample) {
      QCOMPARE(weights[sample]["sample"], data[sample]["sample"]);
      for (const auto& feature : rows("out/parts.csv")) {
        double rebuilt = 0;
        for (const char* part : {"part_1", "part_2"})
          rebuilt += feature[part].toDouble() * weights[sample][part].toDouble();
        QVERIFY(std::abs(rebuilt - data[sample][feature["feature"]].toDouble()) < 0.5);
      }
    }
    QVERIFY(folder_.read("out/ranks.csv").startsWith("rank,mean_stability,least_stability,error,chosen\n2,"));
    QCOMPARE(rows("out/ranks.csv")[0]["chosen"] + rows("out/ranks.csv")[1]["chosen"], "10");
    QVERIFY(folder_.read("out/predictions.csv").startsWith("sample,label,loss,part_1,part_2\n'=1+1,left,"));
    QCOMPARE(rows("out/predictions.csv")[1]["label"], "");
    QCOMPARE(folder_.read("out/results.csv"),
             "dataset,task,split,model,rate,rank,seed,protocol,metric,k,value,users_scored\n"
             "mixtures,parts,random,as-nmf,50,2,0,nearest,accuracy,,1,6\n"
             "mixtures,parts,random,pca,50,2,0,nearest,accuracy,,1,6\n"
             "mixtures,parts,random,raw,50,,0,nearest,accuracy,,1,6\n");

    // The study needs no data, and the predictions that it cannot make again are kept.
    const QByteArray found = folder_.read("out/parts.csv");
    QVERIFY(QFile::remove(table_));
    QCOMPARE(parts("out", {path("out/study.asnmf")}).exitCode, 0);
    QCOMPARE(folder_.read("out/parts.csv"), found);
    QVERIFY(QFile::exists(path("out/earlier-1/predictions.csv")));
  }

  void savedStudyOpensWhole() {
    const Document opened = openStudy(test::fixture("version-6.asnmf"));
    const PartsResults saved(opened.study, opened.results[0]);
    QVERIFY(saved.isComplete() && saved.survey->isComplete);
    QCOMPARE(saved.fit->parts.rows(), 5);
    QCOMPARE(saved.stabilities().size(), 2);
    QVERIFY(saved.labelScores.at(50).front()->bound.has_value());
    const auto contentOf = [](const Document& document) {
      return studyFileContent(document, test::fixture(""));
    };
    saveStudy(opened, path("again.asnmf"));
    QCOMPARE(contentOf(openStudy(path("again.asnmf"))), contentOf(opened));
  }

  void eachKindOfStudyNamesItsCommand() {
    QVERIFY(test::runProgram({"run", test::fixture("version-6.asnmf"), "--out", path("no")})
                .errors.contains("Use asnmf parts"));
    QVERIFY(parts("no", {test::fixture("version-5.asnmf")}).errors.contains("Use asnmf run"));
    QVERIFY(!QFile::exists(path("no")));
  }
};

ASNMF_REGISTER_TEST(PartsCommandTest)

}  // namespace asnmf

#include "parts_command_test.moc"
