#include <QJsonArray>
#include <QJsonDocument>
#include <QProcess>

#include <set>

#include "core/io/fields/fields.h"
#include "core/io/formats/rows.h"
#include "tests/support/reading.h"

namespace asnmf {

// A valid file is read as Python's csv module reads it, but for blanks around cells, line ends and empty
// rows.
class PythonCsvTest : public QObject {
  Q_OBJECT

  static constexpr int kTables = 300;
  const QTemporaryDir folder_;

  QString pathOf(int seed) const { return folder_.filePath(QString("%1.csv").arg(seed)); }

  QList<QStringList> rowsByPython(int seed) const {
    QList<QStringList> rows;
    const QJsonArray read = QJsonDocument::fromJson(test::readFile(pathOf(seed).chopped(3) + "json")).array();
    for (const auto& row : read) {
      QStringList cells = row.toVariant().toStringList();
      for (QString& cell : cells) cell = cell.replace("\r\n", "\n").trimmed();
      if (!cells.join("").isEmpty()) rows << cells;
    }
    return rows;
  }

  static QList<QStringList> rowsOf(RowStream& stream) {
    QList<QStringList> rows;
    for (Row row; stream.next(row);) {
      rows.emplace_back();
      for (const std::string_view field : row.fields) rows.back() << toText(field);
    }
    return rows;
  }

  static QList<QStringList> rowsInBlocks(RowSource& source, std::size_t blockBytes) {
    QList<QStringList> rows;
    const auto read = [&](RowStream& block) -> std::function<void()> {
      try {
        return [&rows, more = rowsOf(block)] { rows += more; };
      } catch (const Error& error) {
        return [error] { throw Error(error.message()); };
      }
    };
    source.readInBlocks(read, blockBytes);
    return rows;
  }

 private Q_SLOTS:
  void initTestCase() {
    QCOMPARE(QProcess::execute("python3", {test::fixture("../io/random_tables.py"), folder_.path(),
                                           QString::number(kTables)}),
             0);
  }

  void rowsAreTheSameWhereverABlockEnds() {
    for (int seed = 0; seed < kTables; ++seed) {
      const QList<QStringList> expected = rowsByPython(seed);
      const auto open = [&] { return openRows({pathOf(seed)}, {}, {}); };
      QVERIFY2(rowsOf(*open()) == expected, qPrintable(pathOf(seed)));
      for (const std::size_t bytes : {1, 100})
        QVERIFY2(rowsInBlocks(*open(), bytes) == expected, qPrintable(pathOf(seed)));
    }
  }

  void everyRowWithTwoIdsIsAPair() {
    for (int seed = 0; seed < kTables; ++seed) {
      std::set<std::pair<QString, QString>> pairs;
      for (const QStringList& row : rowsByPython(seed).mid(1)) {
        if (!row[0].isEmpty() && !row[1].isEmpty()) pairs.emplace(row[0], row[1]);
      }
      if (pairs.empty()) continue;
      const DatasetPtr data = loadDataset({pathOf(seed), {}, {.layout = Layout::List, .acceptDoubts = true}});
      QVERIFY2(data->pairs.entries() == std::ssize(pairs), qPrintable(pathOf(seed)));
    }
  }
};

ASNMF_REGISTER_TEST(PythonCsvTest)

}  // namespace asnmf

#include "python_csv_test.moc"
