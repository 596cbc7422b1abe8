#include "tests/support/archives.h"
#include "tests/support/reading.h"

namespace asnmf {

// Each holds for a folder and for its archive.
class FoldersTest : public QObject {
  Q_OBJECT

  static QString outcomeOf(const test::Members& files, const QString& options = {},
                           const QString& below = {}) {
    const QTemporaryDir folder;
    for (const auto& [name, content] : files) test::writeFile(folder.filePath(name), content);
    QString pairs;
    const QString refusal = test::errorOf([&] {
      pairs = test::pairsOf(
          *loadDataset({QDir().relativeFilePath(folder.filePath(below)), {}, test::optionsOf(options)}));
    });
    return pairs + refusal;
  }

 private Q_SLOTS:
  void partsAreOneTable_data() {
    QTest::addColumn<QByteArray>("name");
    QTest::addColumn<bool>("needsHeader");
    const auto row = [](const char* tool, const QByteArray& name, bool needsHeader = false) {
      QTest::newRow(tool) << name << needsHeader;
    };
    row("Spark", "ratings.csv/part-0000#-5f1e9c2a-77b1-4c55-9d0e-3b6f0a1c2d4e-c000.csv");
    row("Hadoop", "part-r-0000#");
    row("Hive", "00000#_0");
    row("Hive after an insert", "000000_0_copy_#");
    row("Hive in partitions", "sales/day=#/000000_0");
    row("BigQuery", "export-00000000000#.csv");
    row("BigQuery without a prefix", "00000000000#.csv");
    row("Snowflake", "data_0_#_0.csv.gz");
    row("Snowflake with a prefix", "sales_0_#_0.csv");
    row("Redshift", "sales000#_part_00");
    row("Athena", "20240131_120000_00007_abcde_bucket-0000#.gz");
    row("Beam", "out-0000#-of-00003.txt");
    row("Dask", "#.part");
    row("weeks", "orders 2024-W0#.csv", true);
  }

  void partsAreOneTable() {
    QFETCH(QByteArray, name);
    QFETCH(bool, needsHeader);
    for (const QByteArray header : {"user,item,rating\n", ""}) {
      test::Members files{{"_SUCCESS", ""}};
      for (const QByteArray& rows : QByteArrayList{"1,a,4\n", "", "2,b,5"}) {
        const QByteArray path = QByteArray(name).replace('#', QByteArray::number(files.size() - 1));
        files.append({path, path.endsWith(".gz") ? test::gzipped(header + rows) : header + rows});
      }
      const bool asks = needsHeader && header.isEmpty();
      for (const QString& outcome : {outcomeOf(files), test::outcomeOf(test::zipped(files))})
        QVERIFY2(asks ? outcome.contains("--member 'orders *-W*.csv'") : outcome == "1/a=4 2/b=5",
                 qPrintable(outcome));
    }
  }

  void partsMayBeLongAndDifferInTheOrderOfColumns() {
    const QByteArray first = "user,item\n" + QByteArray("1,a\n").repeated(100'000);
    QCOMPARE(outcomeOf({{"rating=4/part-0.csv", first},
                        {"rating=2/part-0.csv", first},
                        {"rating=5/part-0.csv", "item,user\nb,2\n"}}),
             "1/a=3 2/b=5");
    QCOMPARE(outcomeOf({{"part-0.json", QByteArray("{\"user\":1,\"item\":2}\n").repeated(3000)},
                        {"part-1.json", "{\"item\":3,\"user\":4}"}}),
             "1/2 4/3");
    QCOMPARE(outcomeOf({{"part-0.csv", "item,user\na,1\n"}, {"part-1.csv", "user,item\n2,b\n"}}), "1/a 2/b");
    QVERIFY(outcomeOf({{"part-0.csv", first}, {"part-1.csv", "user,item,rating\n2,b,1\n"}})
                .contains("different columns"));
    QVERIFY(outcomeOf({{"part-0.csv", "1,a,4\n"}, {"part-1.csv", "1,b,4\n1,c,x\n"}})
                .startsWith("part-1.csv, line 2"));
  }

  void otherFilesAreJoinedOnlyWhenAsked() {
    const QByteArray one = "user,item\n1,a\n";
    const QByteArray two = "user,item\n2,b\n";
    QCOMPARE(outcomeOf({{"Jan.csv", one}, {"February.csv", two}}), "1/a 2/b");
    QCOMPARE(outcomeOf({{"week1.csv", one}, {"week2.csv", two}}, "member=week2.csv"), "2/b");
    QCOMPARE(outcomeOf({{"part-0.csv", one}, {"part-1.csv", two}}, "member=part-1.csv"), "2/b");
    QVERIFY(outcomeOf({{"data_v1.csv", one}, {"data_v2.csv", two}}).contains("--member data_v2.csv"));
    QVERIFY(outcomeOf({{"north.csv", one}, {"south.csv", two}}).contains("--member '*.csv'"));
    QCOMPARE(outcomeOf({{"north.csv", one}, {"south.csv", two}}, "member=*.csv"), "1/a 2/b");
  }

  void aRenamedColumnIsNamedAndJoiningIsNotOffered() {
    const QByteArray first =
        "day,user,item\n" + QByteArray("2024-01-01,1,a\n2024-01-02,2,b\n").repeated(20'000);
    const test::Members weeks{{"week1.csv", first}, {"week2.csv", "day,zz,item\n2024-01-08,2,b\n"}};
    for (const char* options : {"", "member=week*.csv"}) {
      const QString outcome = outcomeOf(weeks, options);
      QVERIFY2(outcome.contains(R"(week2.csv has the column "zz" where week1.csv has "user")") &&
                   !outcome.contains("week*.csv"),
               qPrintable(outcome));
    }
  }

  void aSplitIsReadWhole_data() {
    QTest::addColumn<QByteArray>("names");
    for (const char* names :
         {"train.csv valid.csv test.csv", "train.txt dev.txt test.txt",
          "x.train.inter x.valid.inter x.test.inter", "ratings_train.csv ratings_val.csv ratings_test.csv",
          "Training.tsv Validation.tsv Testing.tsv", "train/data.csv validation/data.csv test/data.csv",
          "train/part-0.csv val/part-0.csv test/part-0.csv"})
      QTest::newRow(names) << QByteArray(names);
  }

  void aSplitIsReadWhole() {
    QFETCH(QByteArray, names);
    const QByteArrayList paths = names.split(' ');
    const test::Members files{{paths[0], "1,a\n"}, {paths[1], "1,b\n"}, {paths[2], "1,c\n"}};
    QCOMPARE(outcomeOf(files), "1/a 1/b 1/c");
    const DatasetPtr data = test::loadBytes(test::zipped(files));
    QCOMPARE(data->inValidationFile, (std::vector<std::uint8_t>{0, 1, 0}));
    QCOMPARE(data->inTestFile, (std::vector<std::uint8_t>{0, 0, 1}));
  }

  void aTableWithALogIsRefused_data() {
    QTest::addColumn<QByteArray>("log");
    QTest::addColumn<QByteArray>("folder");
    QTest::newRow("Delta Lake") << QByteArray("_delta_log/00000000000000000000.json")
                                << QByteArray("year=2024");
    QTest::newRow("Iceberg") << QByteArray("metadata/v2.metadata.json") << QByteArray("data");
    QTest::newRow("Hudi") << QByteArray(".hoodie/hoodie.properties") << QByteArray("2024/01");
  }

  void aTableWithALogIsRefused() {
    QFETCH(QByteArray, log);
    QFETCH(QByteArray, folder);
    const test::Members files{{"lake/t/" + log, "{}"}, {"lake/t/" + folder + "/part-0.csv", "1,a\n"}};
    for (const QString& outcome :
         {outcomeOf(files), outcomeOf(files, {}, "lake"), outcomeOf(files, {}, "lake/t"),
          outcomeOf(files, {}, "lake/t/" + folder), test::outcomeOf(test::zipped(files))})
      QVERIFY2(outcome.contains(QTest::currentDataTag()), qPrintable(outcome));
  }
};

ASNMF_REGISTER_TEST(FoldersTest)

}  // namespace asnmf

#include "folders_test.moc"
