#include "core/io/sources/data_source.h"
#include "core/report/data/dataset_summary.h"
#include "tests/support/test_main.h"

namespace asnmf {

// The counts were computed independently, with pandas.
class ImportRealDataTest : public QObject {
  Q_OBJECT

  static DatasetPtr load(const QString& path, const ImportOptions& options = {}) {
    return loadDataset({test::realData(path), {}, options});
  }

  static QString counts(const DatasetPtr& data) {
    return QString("%1 %2 %3 %4")
        .arg(data->users.size())
        .arg(data->items.size())
        .arg(data->pairs.entries())
        .arg(data->interactions());
  }

  static QString titleOf(const DatasetPtr& data, std::string_view id) {
    return data->itemLabel(data->items.find(id).value());
  }

 private Q_SLOTS:
  void initTestCase() { ASNMF_REQUIRE_REAL_DATA(); }

  void filesGiveTheirCounts_data() {
    QTest::addColumn<QString>("name");
    QTest::addColumn<QString>("expected");
    QTest::newRow("ml-100k") << "MovieLens-100k"
                             << "943 1682 100000 100000";
    QTest::newRow("ml-100k/u1.base") << "u1"
                                     << "943 1650 80000 80000";
    QTest::newRow("ml-1m/ratings.dat") << "MovieLens-1M"
                                       << "6040 3706 1000209 1000209";
    QTest::newRow("yelp2018") << "Yelp2018"
                              << "31668 38048 1561406 1561406";
    QTest::newRow("yelp2018/train.txt") << "train"
                                        << "31668 38048 1237259 1237259";
    QTest::newRow("yelp2018/test.txt") << "test"
                                       << "31668 36073 324147 324147";
    QTest::newRow("shapes/ml-latest-small") << "ml-latest-small"
                                            << "610 9724 100836 100836";
    QTest::newRow("shapes/amazon-fashion.jsonl") << "amazon-fashion"
                                                 << "406 31 3042 3042";
    QTest::newRow("shapes/amazon-movies-tv-wide.csv") << "amazon-movies-tv-wide"
                                                      << "4848 206 5000 5000";
    QTest::newRow("shapes/book-crossing-quoted.csv") << "book-crossing-quoted"
                                                     << "4287 29248 39268 39268";
    QTest::newRow("shapes/book-crossing-cr-only.csv") << "book-crossing-cr-only"
                                                      << "727 8520 9000 9000";
    QTest::newRow("shapes/online-retail-2010-12.csv") << "online-retail-2010-12"
                                                      << "948 2422 23596 23207";
    QTest::newRow("other/citeulike-a.dat") << "citeulike-a"
                                           << "5551 16980 204986 204986";
    QTest::newRow("shapes/netflix-excerpt.txt") << "netflix-excerpt"
                                                << "228 7 252 252";
  }

  void filesGiveTheirCounts() {
    QFETCH(QString, name);
    QFETCH(QString, expected);
    DatasetPtr data;
    QCOMPARE(test::errorOf([&] { data = load(QTest::currentDataTag()); }), "");
    QCOMPARE(counts(data), expected);
    QCOMPARE(data->name, name);
  }

  void jesterAsksAndThenReads() {
    const QString path = "shapes/jester-data-1.zip";
    ImportOptions options;
    QVERIFY(test::errorOf([&] { load(path, options); }).contains("--layout users-by-items"));
    options.layout = Layout::UsersByItems;
    QVERIFY(test::errorOf([&] { load(path, options); }).contains("--ignore-columns 1"));
    options.ignoreColumns = "1";
    QVERIFY(test::errorOf([&] { load(path, options); }).contains("--missing 99"));
    options.missing = "99";
    QCOMPARE(counts(load(path, options)), "24983 100 1810455 1082498");
  }

  void densityCountsInteractions() {
    const DatasetPtr data =
        load("ml-100k", {.minValue = 4, .minUserInteractions = 5, .minItemInteractions = 5});
    QCOMPARE(counts(data), "938 1008 95215 54413");
    QCOMPARE(datasetTable({DatasetFacts::of(*data)}).rows[0].back().text, "5.75");
  }

  void otherFormatsHoldTheSameBits() {
    const DatasetPtr original = load("ml-100k/u.data");
    QCOMPARE(load("shapes/ml-100k.inter")->contentHash, original->contentHash);
    const DatasetPtr matrix = load("shapes/ml-100k.mtx");
    QVERIFY(matrix->pairs == original->pairs);
    QCOMPARE(matrix->users.keys(), original->users.keys());
    QCOMPARE(matrix->items.keys(), original->items.keys());
    QCOMPARE(load("shapes/ml-latest-small-ratings.xlsx")->contentHash,
             load("shapes/ml-latest-small/ratings.csv")->contentHash);
  }

  void parquetIsReadOrNamed() {
    const QString path = "shapes/ml-1m-part.parquet";
#ifdef ASNMF_HAS_PARQUET
    const DatasetPtr part = load(path);
    QCOMPARE(counts(part), "520 2983 23636 23636");
    QVERIFY(part->hasValues);
    QCOMPARE(std::ssize(part->times), 23'636);
#else
    QVERIFY(test::errorOf([&] { load(path); }).contains("is a Parquet file"));
#endif
  }

  void titlesAreFound() {
    QCOMPARE(titleOf(load("ml-100k/u.data"), "543"), "Misérables, Les (1995)");
    QCOMPARE(titleOf(load("ml-100k/u.data"), "1633"), "Á köldum klaka (Cold Fever) (1994)");
    QCOMPARE(titleOf(load("ml-1m"), "3532"), "Freedom for Us (À nous la liberté ) (1931)");
    QCOMPARE(titleOf(load("shapes/ml-100k.inter"), "1"), "Toy Story");
    QCOMPARE(titleOf(load("shapes/ml-latest-small/ratings.csv"), "11"), "American President, The (1995)");
    QCOMPARE(titleOf(load("shapes/online-retail-2010-12.csv"), "22041"), "RECORD FRAME 7\" SINGLE SIZE");
  }

  void whatWasSetAsideIsCounted() {
    QCOMPARE(load("shapes/online-retail-2010-12.csv")->summary.rowsWithoutId, 15'631);
    QCOMPARE(load("shapes/amazon-fashion.jsonl")->summary.repeatsMerged, 134);
    QVERIFY(load("shapes/book-crossing-quoted.csv")->ratingsProblem.text().contains("--zeros"));
    QCOMPARE(std::ranges::count(load("yelp2018")->inTestFile, 1), 324'147);
  }
};

ASNMF_REGISTER_TEST(ImportRealDataTest)

}  // namespace asnmf

#include "real_data_test.moc"
