#include <QDir>

#include "core/io/import_limits.h"
#include "tests/io/archives.h"
#include "tests/io/reading.h"

namespace asnmf {

class FormatsTest : public QObject {
  Q_OBJECT

  static bool isRefused(const QByteArray& content, const QString& cause) {
    const QString outcome = test::outcomeOf(content);
    if (!outcome.contains(cause)) qWarning() << outcome.left(300);
    return outcome.contains(cause);
  }

 private Q_SLOTS:
  void everyFormatHoldsTheSamePairs_data() {
    QTest::addColumn<QByteArray>("content");
    for (const QFileInfo& file : QDir(test::fixture("formats")).entryInfoList(QDir::Files))
      QTest::newRow(qPrintable(file.fileName())) << test::readFile(file.filePath());
  }

  void everyFormatHoldsTheSamePairs() {
    QFETCH(QByteArray, content);
    for (const QByteArray& file :
         {content, test::gzipped(content),
          test::zipped({{"README", "Notes"}, {"a/data.gz", test::gzipped(content)}})}) {
      QCOMPARE(test::outcomeOf(file), "1/1=4.5 1/3=2 2/2=5 3/1=1 3/3=3");
    }
  }

  void workbookCellsAreReadAsShown() {
    const QByteArray sheet = test::readFile(test::fixture("sheet.xml"));
    const QByteArray book = test::workbookOf({{"Notes", "<worksheet/>"}, {"Data", sheet}});
    QCOMPARE(test::outcomeOf(book), "7/1200=1 007/Amélie=4.5");
    QCOMPARE(test::outcomeOf(test::zipped({{"book.xlsx", book}})), test::outcomeOf(book));
    QCOMPARE(test::loadBytes(book)->times.at(1), 1'706'702'400'000);
    const QByteArray twoYears = test::workbookOf({{"Old", sheet}, {"New", sheet}});
    QVERIFY(isRefused(twoYears, "--sheet"));
    QCOMPARE(test::outcomeOf(twoYears, "sheet=New"), test::outcomeOf(book));
  }

  void archivesGiveTheirDataTestFileAndTitles() {
    const QByteArray two = test::zipped({{"a.csv", "1,x\n"}, {"b.csv", "2,y\n"}});
    QVERIFY(isRefused(two, "--member"));
    QCOMPARE(test::outcomeOf(two, "member=b.csv"), "2/y");
    const DatasetPtr split =
        test::loadBytes(test::zipped({{"train.csv", "1,x\n"}, {"test.csv", "1,x\n1,y\n"}}));
    QCOMPARE(split->inTestFile, (std::vector<std::uint8_t>{0, 1}));
    QCOMPARE(split->summary.testPairsInTraining, 1);
    QCOMPARE(test::outcomeOf(test::zipped({{"train.csv", "1.0,x\n"}, {"test.csv", "1,y\n"}})), "1/x 1/y");
    const DatasetPtr titled = test::loadBytes(
        test::zipped({{"ratings.dat", "1::8::5\n"}, {"movies.dat", "7::Up::Family\n8::Heat, The::Crime\n"}}));
    QCOMPARE(titled->titles, QStringList{"Heat, The"});
  }

  void titlesComeFromAColumnOrAChosenTable() {
    QCOMPARE(test::loadBytes("customer,sku,description\n1,a,Mug\n2,a,Mug\n3,a,damaged\n")->titles,
             QStringList{"Mug"});
    const QTemporaryDir folder;
    const QString table =
        test::writeFile(folder.filePath("names.csv"), ",price,name,id\n0,3,Cap,1\n1,4,Mug,0\n");
    QCOMPARE(test::loadBytes("user,item\nann,0\n", "titles=" + table)->titles, QStringList{"Mug"});
  }

  void damageIsNamed() {
    QVERIFY(isRefused("", "is empty"));
    QVERIFY(isRefused("user,item,rating\n1,\"Up,4\n2,Heat,3\n3,12\",5\n", "encloses the rows up to line 4"));
    QVERIFY(isRefused("user,item,rating\n", "no rows of data"));
    QVERIFY(isRefused(QByteArray("\x7f\1\2\0\0\3", 6).repeated(99), "binary"));
    QVERIFY(isRefused("user,item\n1,\"a\n2,b\n", "line 2: a field opens with a quote"));
    QVERIFY(isRefused("{\"user\":1,\"item\":2}\n{\"user\":1,", "line 2"));
    QVERIFY(isRefused("{\"user\":[1,2],\"item\":[3,4]}", "orient"));
    QVERIFY(isRefused("{\"user\":1,\"items\":[{\"id\":3}]}\n{\"user\":2,\"items\":[]}", "lists of records"));
    QVERIFY(isRefused("%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1\n", "cut short"));
    QVERIFY(isRefused("%%MatrixMarket matrix coordinate real general\n2 2 1\n3 1 1\n", "line 3"));
    QVERIFY(isRefused(test::gzipped(QByteArray("1,2,3\n").repeated(999)).chopped(12), "cut short"));
  }

  void limitsAreRefusals() {
    QVERIFY(isRefused(QByteArray(kMaxLineBytes + 1, 'x'), "longer than 16.0 MB"));
    QVERIFY(isRefused(QByteArray("1,").repeated(kMaxFields + 1), "1,000,000 fields"));
    QVERIFY(isRefused(test::zipped({{"a.csv", QByteArray(kFreelyUnpackedBytes + 1, '\n')}}),
                      "unpacks to more than"));
    QByteArray nested = "1,2\n";
    for (int depth = 0; depth <= kMaxArchiveDepth; ++depth) nested = test::zipped({{"inner", nested}});
    QVERIFY(isRefused(nested, "nests more than"));
  }
};

ASNMF_REGISTER_TEST(FormatsTest)

}  // namespace asnmf

#include "formats_test.moc"
