#include "core/io/sources/import_preview.h"
#include "tests/support/archives.h"
#include "tests/support/reading.h"

#ifdef ASNMF_HAS_PARQUET
#include "tests/io/parquet_files.h"
#endif

namespace asnmf {

class ParquetTest : public QObject {
  Q_OBJECT

#ifndef ASNMF_HAS_PARQUET
 private Q_SLOTS:
  void initTestCase() {
    QSKIP("This build has no Apache Arrow");
  }
#else
  using Column = test::ArrowColumn;

  static Column users(const char* json = R"(["ann", "ann", "bob"])") {
    return {"user", arrow::utf8(), json};
  }
  static Column items(const char* json = "[7, 8, 7]") {
    return {"item", arrow::int32(), json};
  }

  static QByteArray fileOf(const std::vector<Column>& columns, const test::ParquetStyle& style = {}) {
    return test::parquetOf(test::arrowTable(columns), style);
  }

  static QByteArray fromPandas(const std::vector<Column>& columns, const std::string& index) {
    const auto metadata = arrow::key_value_metadata({"pandas"}, {R"({"index_columns": [)" + index + "]}"});
    return test::parquetOf(test::arrowTable(columns)->ReplaceSchemaMetadata(metadata));
  }

  static QByteArray onePair(int user, int item) {
    return fileOf({{"user", arrow::int64(), "[" + std::to_string(user) + "]"},
                   {"item", arrow::int64(), "[" + std::to_string(item) + "]"}});
  }

  // More rows than the sample takes, in several batches. `badRow` has a word for its rating.
  static std::pair<std::shared_ptr<arrow::Table>, QByteArray> longTable(int badRow = -1) {
    std::vector<Column> columns{{"user", arrow::int64(), "["},
                                {"item", arrow::dictionary(arrow::int32(), arrow::utf8()), "["},
                                {"rating", arrow::utf8(), "["},
                                {"time", arrow::int64(), "["}};
    QByteArray csv = "user,item,rating,time\n";
    for (int row = 1; row <= 40'000; ++row) {
      const std::array cells{std::to_string(row % 997), "\"i" + std::to_string(row * 7 % 1009) + '"',
                             row == badRow ? "\"good\"" : '"' + std::to_string(row % 5 + 1) + '"',
                             std::to_string(1'700'000'000 + row)};
      for (std::size_t column = 0; column < cells.size(); ++column) {
        columns[column].json += cells[column] + ',';
        csv += QByteArray::fromStdString(cells[column]) + (column + 1 < cells.size() ? ',' : '\n');
      }
    }
    for (Column& column : columns) column.json.back() = ']';
    return {test::arrowTable(columns), csv};
  }

  static bool sameAsCsv(const QByteArray& file, const QByteArray& csv) {
    const DatasetPtr read = test::loadBytes(file);
    const DatasetPtr expected = test::loadBytes(csv);
    const bool same = read->contentHash == expected->contentHash && read->times == expected->times &&
                      test::pairsOf(*read) == test::pairsOf(*expected) &&
                      read->preprocessing == expected->preprocessing && read->warnings == expected->warnings;
    if (!same) qWarning() << test::pairsOf(*read).left(200) << read->times.size() << read->warnings;
    return same;
  }

 private Q_SLOTS:
  void idsOfAnyType() {
    const auto check = [](const std::shared_ptr<arrow::DataType>& type, const char* json,
                          const QString& first, const QString& second) {
      const QString csv = QString("user,item\nann,%1\nann,\nbob,%2\n").arg(first, second);
      return sameAsCsv(fileOf({users(), {"item", type, json}}), csv.toUtf8());
    };
    QVERIFY(check(arrow::int8(), "[-7, null, 8]", "-7", "8"));
    QVERIFY(check(arrow::int64(), "[9007199254740993, null, 9007199254740992]", "9007199254740993",
                  "9007199254740992"));
    QVERIFY(check(arrow::uint64(), "[18446744073709551615, null, 0]", "18446744073709551615", "0"));
    QVERIFY(check(arrow::float64(), "[12345678901.0, NaN, 8.0]", "12345678901", "8"));
    QVERIFY(check(arrow::float64(), "[9.06e17, null, 8]", "9.06e+17", "8"));
    QVERIFY(check(arrow::decimal128(38, 0), R"(["12345678901234567890123", null, "8"])",
                  "12345678901234567890123", "8"));
    for (const auto& type : {arrow::utf8(), arrow::large_utf8(), arrow::utf8_view(), arrow::binary(),
                             arrow::dictionary(arrow::int8(), arrow::utf8())}) {
      QVERIFY2(check(type, R"([" Amélie ", null, "007"])", "Amélie", "007"), type->ToString().c_str());
    }
    QVERIFY(check(arrow::binary(), R"(["\u0001a", null, "\u0002a"])", "0161", "0261"));
    QVERIFY(check(arrow::fixed_size_binary(16), R"(["0123456789abcdef", null, "0123456789abcdeg"])",
                  "30313233-3435-3637-3839-616263646566", "30313233-3435-3637-3839-616263646567"));
  }

  void valuesOfAnyType() {
    const auto outcome = [](const std::shared_ptr<arrow::DataType>& type, const char* json) {
      return test::outcomeOf(fileOf({users(), items(), {"rating", type, json}}));
    };
    for (const auto& type : {arrow::float16(), arrow::float32(), arrow::float64()})
      QCOMPARE(outcome(type, "[4.5, 1.125, 3]"), "ann/7=4.5 ann/8=1.125 bob/7=3");
    QCOMPARE(outcome(arrow::decimal128(5, 3), R"(["4.500", "1.125", "3.000"])"),
             "ann/7=4.5 ann/8=1.125 bob/7=3");
    QCOMPARE(outcome(arrow::boolean(), "[true, false, true]"), "ann/7=1 ann/8=0! bob/7=1");
    QVERIFY(outcome(arrow::float64(), "[4, null, 3]")
                .contains("row 2, column 3 (\"rating\"): the value is empty"));
    QVERIFY(sameAsCsv(fileOf({users(), items(), {"rating", arrow::float32(), "[4.1, 0.3, 1e-12]"}}),
                      "user,item,rating\nann,7,4.1\nann,8,0.3\nbob,7,1e-12\n"));
  }

  void timesOfAnyUnitAndZone() {
    const auto timesOf = [](const std::shared_ptr<arrow::DataType>& type, const char* json,
                            bool int96 = false) {
      return test::loadBytes(fileOf({users(), items(), {"when", type, json}}, {.int96Times = int96}))->times;
    };
    using Unit = arrow::TimeUnit;
    // As a number, the second would be taken for another unit.
    const char* moments = R"(["2024-01-31T12:00:00", "1970-01-01T00:00:01", null])";
    const std::vector<std::int64_t> expected{1'706'702'400'000, 1000, kNoTime};
    for (const Unit::type unit : {Unit::SECOND, Unit::MILLI, Unit::MICRO, Unit::NANO}) {
      for (const char* zone : {"", "UTC", "Asia/Tokyo", "-05:00"})
        QCOMPARE(timesOf(arrow::timestamp(unit, zone), moments), expected);
    }
    QCOMPARE(timesOf(arrow::timestamp(Unit::NANO), moments, true), expected);
    QCOMPARE(timesOf(arrow::timestamp(Unit::NANO), "[1706702400123456789, -1000000, 0]"),
             (std::vector<std::int64_t>{1'706'702'400'123, -1, 0}));
    QVERIFY(
        sameAsCsv(fileOf({users(),
                          items(),
                          {"date", arrow::date32(), "[19753, 0, 1]"},
                          {"time", arrow::time64(Unit::MICRO), "[64800000000, 0, 1000000]"}}),
                  "user,item,time\nann,7,2024-01-31T18:00\nann,8,1970-01-01\nbob,7,1970-01-02T00:00:01\n"));
  }

  void listsAreItems() {
    const Column three = users(R"(["ann", "bob", "cy"])");
    for (const auto& type : {arrow::list(arrow::int64()), arrow::large_list(arrow::float64())})
      QCOMPARE(test::outcomeOf(fileOf({three, {"items", type, "[[7, null, 8], [], [9]]"}})),
               "cy/9 ann/7 ann/8");
    const char* titles = R"([["Heat, The", "Ocean\u0027s 11"], null, ["7\u0022 single"]])";
    for (const auto& type : {arrow::utf8(), arrow::dictionary(arrow::int32(), arrow::utf8())}) {
      QCOMPARE(test::outcomeOf(fileOf({three, {"items", arrow::list(type), titles}})),
               "cy/7\" single ann/Heat, The ann/Ocean's 11");
    }
    const auto records = arrow::list(arrow::struct_({arrow::field("id", arrow::int32())}));
    QVERIFY(test::outcomeOf(fileOf({three, {"items", records, "[[[7]], [[8]], []]"}}))
                .contains("lists of records"));
  }

  void nestedAndBulkyColumnsDoNoHarm() {
    const auto tags = arrow::map(arrow::utf8(), arrow::int32());
    const auto user = arrow::struct_({arrow::field("tags", tags), arrow::field("id", arrow::utf8())});
    const QByteArray file =
        fileOf({{"image", arrow::binary(), "[\"" + std::string(9000, 'x') + "\", null, null]"},
                {"meta", arrow::struct_({arrow::field("tags", tags)}), "[null, null, null]"},
                {"user", user, R"([[[["a", 1]], "ann"], [[], "ann"], null])"},
                {"vector", arrow::fixed_size_list(arrow::float32(), 2), "[[1, 2], [3, 4], [5, 6]]"},
                {"nothing", arrow::null(), "[null, null, null]"},
                items()});
    QCOMPARE(test::outcomeOf(file), "ann/7 ann/8");
    const ImportPreview preview = previewImport({test::savedAs("nested", file)}, {});
    QCOMPARE(preview.columns.join(' '), "image meta.tags user.tags user.id vector nothing item");
    QCOMPARE(preview.rows.at(0).join('|'), "(binary)|[{…}]|[{…}]|ann|[1, 2]||7");
    QCOMPARE(preview.rawText, "");
  }

  void theIndexOfPandasComesFirst() {
    const QByteArray unnamed = fromPandas(
        {users(), items(), {"__index_level_0__", arrow::int64(), "[4, 9, 2]"}}, R"("__index_level_0__")");
    QVERIFY(sameAsCsv(unnamed, ",user,item\n4,ann,7\n9,ann,8\n2,bob,7\n"));
    const Column up{"Up", arrow::float64(), "[4, NaN, 1]"};
    const Column heat{"Heat", arrow::float64(), "[null, 2, 3]"};
    const QByteArray wide = "user,Up,Heat\n10,4,\n12,,2\n14,1,3\n";
    QVERIFY(sameAsCsv(fromPandas({up, heat, {"user", arrow::int64(), "[10, 12, 14]"}}, R"("user")"), wide));
    QVERIFY(sameAsCsv(fromPandas({up, heat}, R"({"kind": "range", "name": "user", "start": 10, "step": 2})"),
                      wide));
    QCOMPARE(test::outcomeOf(fromPandas({users(), items()}, R"({"kind": "range", "name": null, "step": 1})")),
             "ann/7 ann/8 bob/7");
  }

  void rowGroupsAndCompressionMakeNoDifference() {
    using Codec = arrow::Compression;
    const auto [table, csv] = longTable();
    for (const Codec::type codec :
         {Codec::UNCOMPRESSED, Codec::SNAPPY, Codec::GZIP, Codec::ZSTD, Codec::LZ4, Codec::BROTLI})
      QVERIFY(sameAsCsv(test::parquetOf(table, {.rowGroupRows = 40'000, .compression = codec}), csv));
    const QByteArray file = test::parquetOf(table, {.rowGroupRows = 333, .storesSchema = false});
    for (const QByteArray& packed :
         {file, test::gzipped(file), test::zipped({{"README", "Notes"}, {"a/r", file}}),
          test::packed({{"r", file}}, ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_BZIP2)})
      QVERIFY(sameAsCsv(packed, csv));
    QVERIFY(test::outcomeOf(test::parquetOf(longTable(31'234).first, {.rowGroupRows = 5000}))
                .contains("row 31234,"));
    QVERIFY(test::outcomeOf(file, "encoding=UTF-8").contains("--encoding cannot apply"));
  }

  void readingReportsAndStops() {
    const QString path = test::savedAs("long", test::parquetOf(longTable().first, {.rowGroupRows = 1000}));
    std::stop_source stop;
    double share = 0;
    const Progress progress(stop.get_token(), [&](const Progress::State& state) {
      if (state.activity != "Reading long" || state.done == state.total) return;
      share = state.share();
      if (share >= 0.5) stop.request_stop();
    });
    QVERIFY_THROWS_EXCEPTION(Stopped, loadDataset({path}, progress));
    QCOMPARE(share, 0.5);
  }

  void damageIsNamed() {
    const QByteArray file = test::parquetOf(longTable().first, {.rowGroupRows = 10'000});
    QByteArray flipped = file;
    flipped[file.size() / 2] = static_cast<char>(~file[file.size() / 2]);
    for (const QByteArray& damaged : {file.left(5), file.left(file.size() / 2), file.chopped(1), flipped}) {
      const QString outcome = test::outcomeOf(damaged);
      QVERIFY2(outcome.contains("Parquet file data.csv, which may be damaged or cut short"),
               qPrintable(outcome.left(200)));
    }
    QVERIFY(test::outcomeOf(fileOf({users("[]"), items("[]")})).contains("no rows of data"));
    // Any byte of a small file, its footer included, gives a dataset or an Error.
    const QByteArray small = fileOf({users(), items()}, {.storesSchema = false});
    for (qsizetype at = 0; at < small.size(); ++at) {
      QByteArray changed = small;
      changed[at] = static_cast<char>(small[at] ^ 0x15);
      QVERIFY(!test::outcomeOf(changed).isEmpty());
    }
  }

  void aHubsFolderGivesItsSplit() {
    const test::Members files{{"dataset_infos.json", "{}"},
                              {"data/train-00000-of-00002.parquet", onePair(1, 7)},
                              {"data/train-00001-of-00002.parquet", onePair(2, 7)},
                              {"data/test-00000-of-00001.parquet", onePair(2, 8)}};
    const QTemporaryDir folder;
    for (const auto& [name, content] : files) test::writeFile(folder.filePath(name), content);
    for (const DatasetPtr& data : {loadDataset({folder.path()}), test::loadBytes(test::zipped(files))}) {
      QCOMPARE(test::pairsOf(*data), "1/7 2/7 2/8");
      QCOMPARE(data->inTestFile, (std::vector<std::uint8_t>{0, 0, 1}));
      QVERIFY(data->summary.format.startsWith("train.parquet: Parquet in 2 parts"));
      QCOMPARE(data->warnings, QStringList());
    }
    QCOMPARE(test::pairsOf(*loadDataset({folder.path(), {}, {.member = "train.parquet"}})), "1/7 2/7");
    QVERIFY(
        loadDataset({folder.filePath(files[1].first)})->warnings.join(' ').contains("only one of 2 parts"));
    QVERIFY(QFile::remove(folder.filePath(files[2].first)));
    QVERIFY(loadDataset({folder.path()})
                ->warnings.join(' ')
                .contains("from 1 part, whose names say that it has 2"));
  }

  void partitionsAreColumns() {
    const QTemporaryDir parent;
    const QString folder = parent.filePath("shop.parquet");
    test::writeFile(folder + "/_SUCCESS", "");
    const QString first = test::writeFile(folder + "/rating=4/part-0.parquet", onePair(1, 7));
    test::writeFile(folder + "/rating=4/part-1.parquet", fileOf({users("[]"), items("[]")}));
    test::writeFile(folder + "/rating=2.5/part-0.parquet", onePair(2, 7));
    QCOMPARE(test::pairsOf(*loadDataset({folder})), "1/7=4 2/7=2.5");
    QCOMPARE(loadDataset({folder})->name, "shop");
    QVERIFY(loadDataset({first})->warnings.join(' ').contains("only one of 2 parts"));
    const auto refusalWith = [&](const QByteArray& part) {
      test::writeFile(folder + "/rating=5/part-0.parquet", part);
      return test::errorOf([&] { loadDataset({folder}); });
    };
    QVERIFY(refusalWith(fileOf({users()})).contains("have different columns"));
    QVERIFY(refusalWith("version https://git-lfs.github.com/spec/v1\n").contains("git lfs pull"));
    QVERIFY(refusalWith("1,7\n").contains("different columns or formats"));
  }

  void testAndTitlesFilesMayBeParquet() {
    const QString titles = test::savedAs("titles", fileOf({{"title", arrow::utf8(), R"(["Up", "Heat"])"},
                                                           {"movieId", arrow::int64(), "[7, 8]"}}));
    const DatasetPtr data = loadDataset({test::savedAs("training", "user;item\n1.0;7\n"),
                                         test::savedAs("held-out", onePair(1, 8)),
                                         {.separator = ";", .titlesPath = titles}});
    QCOMPARE(test::pairsOf(*data), "1/7 1/8");
    QCOMPARE(data->titles, (QStringList{"Up", "Heat"}));
  }
#endif
};

ASNMF_REGISTER_TEST(ParquetTest)

}  // namespace asnmf

#include "parquet_test.moc"
