#include "core/report/common/citations.h"

#include <QStandardPaths>
#include <QTemporaryDir>

#include "core/io/sources/benchmarks.h"
#include "core/models/model.h"
#include "tests/support/latex.h"
#include "tests/support/test_main.h"

namespace asnmf {

class CitationsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void everySubjectHasAReference() {
    QStringList subjects = QString(
                               "hr ndcg recall precision map mrr coverage gini popularity rmse mae "
                               "ease-sparse sampled sampled-caution holm betting")
                               .split(' ');
    for (const auto& model : allModels()) subjects << model->identity().name;
    for (const Benchmark& benchmark : benchmarks()) subjects << benchmark.key << benchmark.name;
    for (const QString& subject : subjects) QVERIFY2(!citationKeysOf(subject).isEmpty(), qPrintable(subject));
    QVERIFY(citationKeysOf("my-model").isEmpty() && citationKeysOf("").isEmpty());
  }

  void theTextAndTheListAgree() {
    const QStringList keys = citationKeysOf("ease-sparse") + citationKeysOf("as-nmf") +
                             citationKeysOf("wmf") + citationKeysOf("as-nmf") + QStringList{"unknown"};
    QCOMPARE(citeInText(keys), "(Hu et al. 2008; Steck 2019b; Sun and Yang 2023)");
    QCOMPARE(citeInText({"unknown"}), "");
    QCOMPARE(
        referenceList(keys).mid(1),
        QStringList(
            {"Harald Steck (2019b). Markov Random Fields for Collaborative Filtering. In Advances in "
             "Neural Information Processing Systems. arXiv:1910.09645",
             "Haichao Sun and Jie Yang (2023). The Generalization of Non-Negative Matrix Factorization "
             "Based on Algorithmic Stability. Electronics 12(5), 1147. doi:10.3390/electronics12051147"}));
  }

  void bibtexReadsEveryEntry() {
    if (QStandardPaths::findExecutable("bibtex").isEmpty()) QSKIP("bibtex is not installed");
    QStringList keys;
    for (const CitedWork& work : citedWorks()) keys << work.key;
    const QTemporaryDir folder;
    test::writeFile(folder.filePath("works.bib"), toBibtex(keys));
    const QByteArray body = "\\nocite{*}\\bibliographystyle{abbrv}\\bibliography{works} Text.\n";
    test::compilePaper(folder.path(), "onecolumn", body);
    const QString log = test::outputOf("env", {"-C", folder.path(), "bibtex", "paper"});
    QVERIFY2(log.contains("works.bib") && !log.contains("Warning") && !log.contains("error"),
             qPrintable(log));
    QVERIFY(test::compilePaper(folder.path(), "onecolumn", body).contains("Output written"));
    const QString text = test::textOfPdf(folder.filePath("paper.pdf")).simplified();
    for (const QString& words :
         {QString("[%1]").arg(keys.size()), QString("BPR: Bayesian personalized"),
          QString("of IR techniques"), QString("Discovery & Data"), QString("263–272")})
      QVERIFY2(text.contains(words), qPrintable(words + " in " + text));
  }
};

ASNMF_REGISTER_TEST(CitationsTest)

}  // namespace asnmf

#include "citations_test.moc"
