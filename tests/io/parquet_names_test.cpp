#include "core/io/formats/table_parts.h"
#include "core/io/sources/import_preview.h"
#include "tests/support/archives.h"
#include "tests/support/reading.h"

namespace asnmf {

// What holds with and without Arrow.
class ParquetNamesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void partsAreKnownByTheirNames_data() {
    QTest::addColumn<QString>("members");
    QTest::addColumn<QString>("tables");
    const auto row = [](const char* name, QString members, const char* tables) {
      QTest::newRow(name) << members.replace("*", ".parquet") << QString(tables).replace("*", ".parquet");
    };
    row("Hugging Face", "d/train-00001-of-00002* d/train-00000-of-00002* d/test-00000-of-00001-9af0*",
        "d/test*: d/test-00000-of-00001-9af0*; d/train*: d/train-00000-of-00002* d/train-00001-of-00002*");
    row("its conversions", "train/0000* test/0000*", "test*: test/0000*; train*: train/0000*");
    row("Spark", "r*/part-00000-1f-c000.snappy*", "r*: r*/part-00000-1f-c000.snappy*");
    row("Dask", "part.10* part.9*", "shop*: part.9* part.10*");
    row("partitions", "r/y=2/m=1/a* r/y=1/m=1/b*", "r*: r/y=1/m=1/b* r/y=2/m=1/a*");
    row("partitions at the top", "y=1/m=1/a*", "shop*: y=1/m=1/a*");
    row("a name that is taken", "shop* part-0*", "shop-parts*: part-0*");
    row("separate tables", "fold1* fold2* 2023* 2024* data_1.csv", "");
  }

  void partsAreKnownByTheirNames() {
    QFETCH(QString, members);
    QFETCH(QString, tables);
    const QMap<QString, QStringList> found = findTableParts({"/shop.tar.gz"}, members.split(' '));
    QStringList listed;
    for (auto table = found.begin(); table != found.end(); ++table)
      listed << table.key() + ": " + table->join(' ');
    QCOMPARE(listed.join("; "), tables);
  }

  void textThatStartsAlikeIsText() { QCOMPARE(test::outcomeOf("PAR1,a\nPAR2,a\n"), "PAR1/a PAR2/a"); }

  void aPointerOfGitLfsIsNamed() {
    QVERIFY(test::outcomeOf("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n")
                .contains("git lfs pull"));
  }

  void theFormatIsNamedWhateverTheFilesName() {
    const QByteArray start("PAR1\x15\4\0\0", 8);
    for (const QByteArray& file : {start, test::gzipped(start),
                                   test::zipped({{"part-0.parquet", start}, {"part-1.parquet", start}})}) {
      const QString refusal = test::outcomeOf(file);
      QVERIFY2(refusal.contains("Parquet file"), qPrintable(refusal));
#ifndef ASNMF_HAS_PARQUET
      QVERIFY(refusal.contains("docs/install.md") && refusal.contains("as CSV"));
#endif
      QVERIFY(previewImport({test::savedAs("data.csv", file)}, {}).isHopeless);
    }
  }
};

ASNMF_REGISTER_TEST(ParquetNamesTest)

}  // namespace asnmf

#include "parquet_names_test.moc"
