#include "ui/tables/table_view.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QScrollBar>
#include <QTableView>

#include "tests/support/sample_tables.h"
#include "tests/support/test_main.h"

namespace asnmf {

class TableViewTest : public QObject {
  Q_OBJECT

  static void showAtHintedHeight(TableView& view, const Table& table, int width) {
    view.setTable(table);
    view.resize(width, 100);
    view.show();
    QVERIFY(QTest::qWaitForWindowExposed(&view));
    QCoreApplication::processEvents();
    view.resize(width, view.heightForWidth(width));
    QCoreApplication::processEvents();
  }

  static QLabel* labelWith(const TableView& view, const QString& text) {
    for (QLabel* label : view.findChildren<QLabel*>()) {
      if (label->text() == text) return label;
    }
    qFatal("No label says %s", qPrintable(text));
  }

 private Q_SLOTS:
  void asksForEveryRowOfAShortTable() {
    for (const int rows : {6, 12, 40}) {
      for (const int width : {420, 1000}) {
        TableView view;
        showAtHintedHeight(view, test::mainTable(rows, 2, 4), width);
        const auto* grid = view.findChild<QTableView*>();
        QCOMPARE(grid->verticalScrollBar()->maximum() > 0, rows == 40);
        QCOMPARE_LT(grid->viewport()->height(), (std::min(rows, 15) + 2) * grid->rowHeight(0));
      }
    }
  }

  void spansAndUnderlinesShowAndAreCopied() {
    Table table = test::mainTable(2, 2, 2);
    TableView view;
    showAtHintedHeight(view, table, 600);
    view.copy();
    QVERIFY(QApplication::clipboard()->text().startsWith(
        "\tFilms & co_0\t\tFilms & co_1\t\nModel\tRecall@10\tNDCG@10\tRecall@10\tNDCG@10\nRP3β\t"));
    const auto changesThePicture = [&] {
      const QImage before = view.grab().toImage();
      view.setTable(table);
      return view.grab().toImage() != before;
    };
    QVERIFY(!changesThePicture());
    table.rows[1][1].underlined = false;
    QVERIFY(changesThePicture());
    table.spans[1].label = "Books";
    QVERIFY(changesThePicture());
    const QHeaderView* header = view.findChild<QTableView*>()->horizontalHeader();
    const int twoRows = header->height();
    table.spans.clear();
    view.setTable(table);
    QCOMPARE_GE(twoRows - header->height(), header->fontMetrics().height());
  }

  void headingsKeepApartInANarrowView() {
    const Table table = test::mainTable(5, 2, 4);
    TableView view;
    showAtHintedHeight(view, table, 300);
    QVERIFY(view.findChild<QTableView*>()->columnWidth(0) >
            view.fontMetrics().horizontalAdvance(table.rows[4][0].text) + 12);
    for (int column = 1; column < table.columns.size(); ++column) {
      QVERIFY(view.findChild<QTableView*>()->columnWidth(column) >=
              view.fontMetrics().horizontalAdvance(table.columns[column]) + 16);
    }
  }

  void aLongNoteIsFoldedAndAStampIsNot() {
    Table table = test::mainTable(3, 1, 2);
    table.note = QString("A note that goes on. ").repeated(20).trimmed();
    table.stamp = QString("A warning that goes on. ").repeated(12);
    TableView view;
    showAtHintedHeight(view, table, 500);
    const QLabel* note = labelWith(view, table.note);
    const QLabel* stamp = labelWith(view, table.stamp);
    QVERIFY(note->height() < 2.5 * note->fontMetrics().height());
    QVERIFY(stamp->isVisible() && stamp->height() >= stamp->heightForWidth(stamp->width()));
    auto* more = note->parentWidget()->findChild<QPushButton*>();
    QVERIFY(more->isVisible());
    more->click();
    view.resize(500, 600);
    QTRY_VERIFY(note->height() >= note->heightForWidth(note->width()));
    table.note = "Short.";
    view.setTable(table);
    QVERIFY(!more->isVisible());
  }
};

ASNMF_REGISTER_TEST(TableViewTest)

}  // namespace asnmf

#include "table_view_test.moc"
