#include "core/figures/table_formats.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTemporaryDir>

#include "tests/support/latex.h"
#include "tests/support/sample_tables.h"
#include "tests/support/test_main.h"

namespace asnmf {

class TableFormatsTest : public QObject {
  Q_OBJECT

  const Table table_{.name = "scores",
                     .title = "Scores of <b>x",
                     .note = "† Worse than the best.",
                     .columns = {"Model", "HR@10"},
                     .rows = {{{.text = "a_b & 50%"},
                               {.text = "0.812 ± 0.004", .number = 0.8125, .margin = 0.004, .bold = true}},
                              {{.text = "=1+1|x"}, {.text = "0.500", .number = 0.5, .mark = "†"}}},
                     .rulesAbove = {1}};

  static Table awkwardTable() {
    Table table{.name = "a b/c",
                .title = "±, β, δ, λ, ‖U‖ ≤ 2.75×10⁶, √r, 10⁻⁴, log₂ and “quotes”",
                .note = "† 50% of #1 \\end{table} $x^2$ ~ {a}\n\nsecond",
                .columns = {"Title"}};
    for (int column = 0; column < 14; ++column)
      table.columns << QString("Sampled [NDCG@%1] at 80%").arg(column);
    QStringList names = {"[first]",   "*star",           "(round)",    "<b>x",
                         "a_b & 50%", "Misérables, Les", "千と千尋 🎬", "й"};
    for (char16_t first = 0; first < 0x400; first += 16) {
      names << "";
      for (char16_t c = first; c < first + 16; ++c) names.last() += QChar(c);
    }
    for (const QString& name : names) {
      table.rulesAbove.push_back(2);
      table.rows.push_back({{.text = name, .bold = table.rows.size() % 2 == 1}});
      table.rows.back().resize(15, {.text = "-0.5 ± 0.1", .number = -0.5, .mark = "†", .stale = true});
    }
    return table;
  }

 private Q_SLOTS:
  void csvHoldsFullNumbersMarginsAndMarks() {
    QCOMPARE(toCsv(table_),
             "Model,HR@10,HR@10 (95% margin),HR@10 (mark)\na_b & 50%,0.8125,0.004,\n'=1+1|x,0.5,,†\n");
  }

  void markdownEscapesText() {
    QCOMPARE(toMarkdown(table_),
             "**Scores of \\<b\\>x**\n\n| Model | HR@10 |\n| :--- | ---: |\n"
             "| a\\_b \\& 50% | **0.812 ± 0.004** |\n| =1+1\\|x | 0.500<sup>†</sup> |\n"
             "\nNote: † Worse than the best.\n");
  }

  void latexUsesBooktabsAndBold() {
    const QByteArray latex = toLatex(table_);
    QVERIFY(latex.contains("\\begin{tabular}{lr}\n    \\toprule"));
    QVERIFY(latex.contains("a\\_b \\& 50\\% & \\textbf{\\boldmath 0.812 $\\pm$ 0.004} \\\\\n    \\midrule"));
  }

  void onlyAWideTableSpansTwoColumns() {
    QVERIFY(toLatex(table_).contains("\\begin{table}"));
    QVERIFY(toLatex(awkwardTable()).contains("\\begin{table*}"));
  }

  void everyFormatSaysWhatIsOutOfDate() {
    Table table = table_;
    table.rows[1][1].stale = true;
    QVERIFY(toCsv(table).endsWith(",no\n'=1+1|x,0.5,,†,yes\n"));
    QVERIFY(toMarkdown(table).contains("*0.500*") && toMarkdown(table).contains("italics are out of date"));
    QVERIFY(toLatex(table).contains("\\textit{0.500}") && toLatex(table).contains("italics are out of date"));
  }

  void latexCompilesAndFitsThePage_data() {
    QTest::addColumn<QByteArray>("latex");
    QTest::addColumn<QString>("words");
    QTest::newRow("ordinary") << toLatex(table_) << "0.812 ± 0.004";
    QTest::newRow("wide, long and awkward") << toLatex(awkwardTable()) << "(continued)";
    QTest::newRow("other scripts") << toLatex({.title = "Я 千"}) << "[U+042F] [U+5343]";
    QTest::newRow("empty") << toLatex({.title = "Nothing"}) << "Nothing";
  }

  void latexCompilesAndFitsThePage() {
    if (QStandardPaths::findExecutable("pdflatex").isEmpty()) QSKIP("pdflatex is not installed");
    QFETCH(QByteArray, latex);
    QFETCH(QString, words);
    const QTemporaryDir folder;
    const QString log = test::compilePaper(folder.path(), "onecolumn", latex);
    QVERIFY2(test::fitsThePage(log), qPrintable(log.right(900)));
    QVERIFY(test::textOfPdf(folder.filePath("paper.pdf")).contains(words));
  }

  void everyFormatShowsSpansAndUnderlines() {
    Table table = test::mainTable(2, 2, 1);
    table.spans[0].label = table.spans[1].label = "a&b";
    QVERIFY(toCsv(table).startsWith("Model,a&b Recall@10,a&b Recall@10 (2)\n"));
    QVERIFY(toMarkdown(table).contains("| Model | a\\&b Recall@10 |"));
    QVERIFY(toMarkdown(table).contains("| <ins>0.4401</ins> |"));
    const QByteArray latex = toLatex(test::mainTable(2, 2, 2));
    QVERIFY(latex.contains(
        " & \\multicolumn{2}{c}{Films \\& co\\_0} & \\multicolumn{2}{c}{Films \\& co\\_1} \\\\\n"
        "    \\cmidrule(lr){2-3} \\cmidrule(lr){4-5}\n"));
    QVERIFY(latex.contains("\\underline{0.4401}") && latex.contains("\\label{tab:table-main}"));
  }

  void aMainTableIsReadableInATwoColumnPaper_data() {
    QTest::addColumn<int>("datasets");
    QTest::addColumn<int>("measures");
    QTest::addColumn<bool>("wide");
    QTest::addColumn<int>("parts");
    QTest::newRow("narrow") << 1 << 2 << false << 1;
    QTest::newRow("two datasets") << 2 << 4 << true << 1;
    QTest::newRow("wider than the page") << 3 << 6 << true << 3;
  }

  void aMainTableIsReadableInATwoColumnPaper() {
    if (QStandardPaths::findExecutable("pdflatex").isEmpty()) QSKIP("pdflatex is not installed");
    QFETCH(int, datasets);
    QFETCH(int, measures);
    QFETCH(bool, wide);
    QFETCH(int, parts);
    const Table table = test::mainTable(9, datasets, measures);
    const QByteArray latex = toLatex(table);
    QCOMPARE(latex.contains("{table*}"), wide);
    QCOMPARE(latex.count("\\toprule"), parts);
    QCOMPARE(latex.count("\\multicolumn"), datasets);
    const QTemporaryDir folder;
    const QString log = test::compilePaper(folder.path(), "twocolumn", latex);
    QVERIFY2(test::fitsThePage(log), qPrintable(log.right(900)));

    const QString words = test::outputOf("pdftotext", {"-bbox", folder.filePath("paper.pdf"), "-"});
    const auto boxOf = [&](const TableCell& cell) {
      const auto box = QRegularExpression(R"#(xMin="(\S+)" yMin="\S+" xMax="(\S+)" yMax="\S+">)#" + cell.text)
                           .match(words);
      return std::pair(box.captured(1).toDouble(), box.captured(2).toDouble());
    };
    for (qsizetype column = 1; column < table.columns.size(); ++column) {
      const auto [left, right] = boxOf(table.rows[4][column]);
      const double points = (right - left) / 2.9;  // Five digits and a point, in ems.
      QVERIFY2(points > 6.8 && points < 10, qPrintable(QString::number(points)));
      for (const int marked : {1, 2, 3})
        QVERIFY(std::abs(boxOf(table.rows[marked][column]).first - left) < 0.05);
    }
  }

  void filesStayInTheirFolder() {
    const QTemporaryDir folder;
    Table table = table_;
    table.name = "../a/b";
    const QStringList paths = writeTableFiles(table, folder.filePath("out"));
    QCOMPARE(paths.size(), 3);
    for (const QString& path : paths)
      QCOMPARE(QFileInfo(path).canonicalPath(), QFileInfo(folder.filePath("out")).canonicalFilePath());
    QCOMPARE(test::readFile(paths[2]), toLatex(table));
    QVERIFY(
        test::errorOf([&] { writeTable(table, folder.filePath("t.doc")); }).contains(".csv, .md or .tex"));
  }
};

ASNMF_REGISTER_TEST(TableFormatsTest)

}  // namespace asnmf

#include "table_formats_test.moc"
