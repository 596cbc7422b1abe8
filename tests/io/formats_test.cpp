#include <QDir>

#include "core/io/options/import_limits.h"
#include "tests/support/archives.h"
#include "tests/support/reading.h"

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

  void aDateAndATimeOfDayAreOneTime() {
    const QByteArray header =
        "<row><c t='s'><v>0</v></c><c t='s'><v>1</v></c><c t='str'><v>Order Date</v></c><c "
        "t='str'><v>Time</v></c></row>";
    const auto bookWith = [&](const QByteArray& clockStyle) {
      return test::workbookOf(
          {{"Data", "<worksheet>" + header +
                        "<row><c><v>1</v></c><c><v>2</v></c><c s='1'><v>45322</v></c><c s='" + clockStyle +
                        "'><v>0.75</v></c></row></worksheet>"}});
    };
    for (const QByteArray& file :
         {bookWith("3"), bookWith("1"), bookWith("0"),
          QByteArray("user,item,Order Date,Time\n1,2,45322,0.75\n"),
          QByteArray("user,item,date,time\n1,2,2024-01-31 00:00:00,6:00 PM\n"),
          QByteArray("user,item,date,time\n1,2,20240131,18:00\n"), QByteArray("1,2,2024-01-31,18:00:00\n")}) {
      QCOMPARE(test::loadBytes(file)->times, std::vector<std::int64_t>{1'706'724'000'000});
    }
    QVERIFY(isRefused("user,date,time\n1,2024-01-31,18:00\n", "no column left for the item"));
  }

  void theCaseOfAWorkbooksPartsMakesNoDifference() {
    const QByteArray book = test::workbookOf({{"Data", test::readFile(test::fixture("sheet.xml"))}});
    QCOMPARE(test::outcomeOf(QByteArray(book)
                                 .replace("xl/strings.xml", "xl/Strings.XML")
                                 .replace("xl/workbook.xml", "XL/Workbook.xml")),
             "7/1200=1 007/Amélie=4.5");
  }

  void jsonShapesHoldTheSamePairs_data() {
    QTest::addColumn<QByteArray>("content");
    QTest::addColumn<QString>("options");
    const auto row = [](const char* name, QByteArray content, const char* options = "") {
      QTest::newRow(name) << content.replace('\'', '"').replace('`', '\'') << options;
    };
    row("columns",
        "{'user':{'4':'a','9':'a','2':'b'},'item':{'4':7,'9':8,'2':7},'rating':{'4':4.0,'9':2,'2':5}}");
    row("index",
        "{'0':{'user':'a','item':7,'rating':4},'1':{'user':'a','item':8,'rating':2},'2':{'user':'b','item':7,"
        "'rating':5}}");
    row("split",
        "{'columns':['user','item','rating'],'index':[0,1,2],'data':[['a',7,4],['a',8,2],['b',7,5]]}");
    row("split without an index",
        "{'columns':['user','item','rating'],'data':[['a',7,4],['a',8,2],['b',7,5]]}");
    row("table",
        "{'schema':{'fields':[]},'data':[{'index':0,'user':'a','item':7,'rating':4},"
        "{'index':1,'user':'a','item':8,'rating':2},{'index':2,'user':'b','item':7,'rating':5}]}");
    row("values", "[\n ['a', 7, 4],\n ['a', 8, 2],\n ['b', 7, 5]\n]");
    row("an array a line", "['a',7,4]\n['a',8,2]\n['b',7,5]\n");
    row("lists", "{'user':['a','a','b'],'item':[7,8,7],'rating':[4,2,5]}");
    row("a map of maps", "{'a':{'7':4,'8':2},'b':{'7':5}}");
    row("a wrapped map", "{'ratings':{'a':{'7':4,'8':2},'b':{'7':5}}}");
    row("a map of pairs", "{'a':[[7,4],[8,2]],'b':[[7,5]],'c':[]}");
    row("a map of records", "{'a':{'7':{'stars':4},'8':{'stars':2}},'b':{'7':{'stars':5}}}");
    row("items first", "{'7':{'a':4,'b':5},'8':{'a':2}}", "user-column=2");
    row("a pivot", "{'7':{'a':4,'b':5},'8':{'a':2,'b':null}}", "layout=items-by-users");
    row("a MultiIndex", "{'rating':{'(`a`, 7)':4,'(`a`, 8)':2,'(`b`, 7)':5}}", "user-column=1");
    row("a series", "{'name':'rating','index':[['a',7],['a',8],['b',7]],'data':[4,2,5]}", "user-column=1");
  }

  void jsonShapesHoldTheSamePairs() {
    QFETCH(QByteArray, content);
    QFETCH(QString, options);
    QCOMPARE(test::outcomeOf(content, options), "a/7=4 a/8=2 b/7=5");
  }

  void aMapToListsHasNoValues() {
    QCOMPARE(test::outcomeOf("{\"1\": [7, 8], \"2\": [8, 9]}"), "1/7 1/8 2/8 2/9");
  }

  void aRatingThatComesTooLateGetsAQuestion() {
    const QByteArray views = QByteArray("{\"user\":1,\"item\":2}\n").repeated(10'000);
    const QByteArray late = views + "{\"user\":1,\"item\":3,\"rating\":1}";
    QVERIFY(test::outcomeOf(late).contains("line 10001"));
    QVERIFY(test::loadBytes(late, "accept-doubts=")->warnings.join(' ').contains("line 10001"));
    QCOMPARE(test::loadBytes(views + "{\"user\":1,\"item\":3,\"image\":1}")->warnings, QStringList());
  }

  void halfAnEmojiStaysText() {
    QCOMPARE(test::outcomeOf("{\"user\":\"a\\ud83d\",\"item\":\"\\ud83d\\ude00\"}\n{\"user\":\"a\\ud83e\","
                             "\"item\":\"\\\\ud83d\"}\n"),
             "a\\ud83d/😀 a\\ud83e/\\ud83d");
    QCOMPARE(test::outcomeOf(R"({"a\ud83d": [7], "b": [8]})"), "b/8 a\\ud83d/7");
  }

  void quotesAreTextWhereAFormatHasNoQuoting() {
    QCOMPARE(test::outcomeOf("user\tartist\tplays\n1\t\"open\t3\n1\tb\t5\n2\t12\"\t2\n2\t\"c\t9\n"),
             "1/b=5 1/\"open=3 2/\"c=9 2/12\"=2");
    QCOMPARE(test::outcomeOf("user\titem\treview\n1\ta\t\"Good,\nvery\"\n2\tb\t\n"), "1/a 2/b");
    QCOMPARE(
        test::outcomeOf("%%MatrixMarket matrix coordinate real general\n% the \"small set\n2 2 1\n1 2 4\n"),
        "1/2=4");
  }

  void aCellMayLookLikeRows() {
    for (const char separator : {',', '\t'}) {
      const QByteArray text =
          QByteArray("user,item,rating,review\n1,a,4,\"so\n2,b,3,so\"\n").replace(',', separator);
      QCOMPARE(test::outcomeOf(text), "1/a=4");
      QCOMPARE(test::outcomeOf(text, "keep-stray-quotes="), "1/a=4 2/b=3");
    }
  }

  void wholeNumbersMatchTheirTitlesHoweverWritten() {
    const QString table = test::savedAs("names.csv", "item,title\n0,Up\n5,Heat\n100000,Alien\n");
    QCOMPARE(test::loadBytes("user,item\n1,0E-10\n1,5.0000000000\n1,1e+05\n", "titles=" + table)->titles,
             (QStringList{"Up", "Alien", "Heat"}));
  }

  void aQuoteWithinAFieldLeavesTheOthersQuoted() {
    QCOMPARE(test::outcomeOf("user,item\n\"Kim, A\",Up\n\"Kim, A\",7\" single\n\"bob\",12\"\n"),
             "bob/12\" Kim, A/Up Kim, A/7\" single");
  }

  void listsMayStartWithOneItemEach() {
    QByteArray text = "user,items\n";
    for (int user = 0; user < 2100; ++user) text += QByteArray::number(user) + ",[7]\n";
    QVERIFY(test::outcomeOf(text + "9999,\"[7, 8]\"\n").endsWith("2099/7 9999/7 9999/8"));
  }

  void idsWrittenAsFloatsMatchAmongThreeFiles() {
    QCOMPARE(test::pairsOf(*loadDataset({test::savedAs("training", "1.0,x\n"),
                                         test::savedAs("held-out", "1,y\n"),
                                         {},
                                         test::savedAs("validation", "1,z\n")})),
             "1/x 1/y 1/z");
  }

  void encodingsAreNamedOrAskedFor() {
    // 이영희 and 영화 in EUC-KR, and 山﨑 and 髙橋 in Windows' Shift JIS, which uchardet takes for Latin-1.
    QCOMPARE(test::outcomeOf("user,item\n" +
                             QByteArray("\xc0\xcc\xbf\xb5\xc8\xf1,\xbf\xb5\xc8\xad\n").repeated(50)),
             "이영희/영화");
    const QByteArray japanese =
        "user,item\n" + QByteArray("\x8e\x52\xed\x95,\xee\xe0\x8b\xb4\n").repeated(50);
    QVERIFY(test::outcomesOfAnswers(japanese).contains("--encoding CP932: 山﨑/髙橋"));
    QVERIFY(
        test::loadBytes(japanese, "encoding=ISO-8859-1")->warnings.join(' ').contains("control characters"));
    QVERIFY(test::outcomeOf("user,item\n1,a\n2,\xe9\n", "encoding=UTF-8").contains("near line 3"));
    QVERIFY(test::outcomeOf("user,item\n1,\xe8\xaa", "encoding=UTF-8").contains("not valid UTF-8"));
    QVERIFY(test::outcomeOf("user,item\n1,a\n", "encoding=UTF-8//IGNORE").contains("is unknown"));
    // Longer than a block, so that characters are cut in two.
    QCOMPARE(test::outcomeOf("user,item\n" + QByteArray("語語,😀😀\n").repeated(100'000)), "語語/😀😀");
  }

  void aWrongChecksumIsRefused() {
    const QByteArray content = "user,item,rating\nann,Up,4\n";
    const QByteArray tarred = test::packed({{"a.csv", content}, {"README", QByteArray(400'000, 'x')}},
                                           ARCHIVE_FORMAT_TAR, ARCHIVE_FILTER_GZIP);
    for (QByteArray packed : {test::gzipped(content), tarred}) {
      QCOMPARE(test::outcomeOf(packed), "ann/Up=4");
      packed[packed.size() - 8] = static_cast<char>(~packed[packed.size() - 8]);
      QVERIFY(isRefused(packed, "damaged"));
      QVERIFY(isRefused(test::zipped({{"inner", packed}}), "damaged"));
    }
    QCOMPARE(test::outcomeOf(test::gzipped(content) + test::gzipped("bob,Up,2\n") + QByteArray(9, '\0')),
             "ann/Up=4 bob/Up=2");
  }

  void aTitleKeepsItsCommas() {
    const QByteArray titles = "1,1999,Up, Up and Away\n2,NULL,10,000 B.C.\n3,2003,Heat\n";
    QCOMPARE(test::loadBytes(test::zipped({{"data.txt", "1:\n7,4,2005-09-06\n2:\n7,3,2005-09-07\n"},
                                           {"movie_titles.csv", titles}}))
                 ->titles,
             (QStringList{"Up, Up and Away", "10,000 B.C."}));
  }

  void aTestFileIsReadAsItsTrainingFile() {
    const auto load = [](const QByteArray& training, const QByteArray& tested) {
      return test::loadBytes(test::zipped({{"train.txt", training}, {"test.txt", tested}}));
    };
    QCOMPARE(test::pairsOf(*load(
                 "0\t7\t4\t1600000001\n0\t8\t3\t1600000002\n",
                 "0\t9\t1\t1600000003\n1\t9\t2\t1600000004\n2\t9\t3\t1600000005\n3\t9\t4\t1600000006\n")),
             "0/7=4 0/8=3 0/9=1 1/9=2 2/9=3 3/9=4");
    QCOMPARE(test::pairsOf(*load("item,user\na,1\n", "b,1\n")), "1/a 1/b");
    QCOMPARE(test::pairsOf(*load("item,user\na,1\n", "user,item\n1,b\n")), "1/a 1/b");
    QCOMPARE(test::pairsOf(*load("2 5 6\n1 5\n2 6 7\n", "1 8\n1 8\n1 9\n")),
             "1/5 1/6 1/8 2/5 2/8 3/6 3/7 3/9");
    QCOMPARE(load("user,item,date\n1,a,13/01/2024\n", "user,item,date\n1,b,01/02/2024\n")->times.at(1),
             1'706'745'600'000);
  }

  void damageIsNamed() {
    QVERIFY(isRefused("", "is empty"));
    QVERIFY(isRefused("user,item,rating\n", "no rows of data"));
    QVERIFY(isRefused(QByteArray("\x7f\1\2\0\0\3", 6).repeated(99), "binary"));
    QVERIFY(isRefused("user,item\n1,\"a\n2,b\n", "line 2: a field opens with a quote"));
    QVERIFY(isRefused("{\"user\":1,\"item\":2}\n{\"user\":1,", "line 2"));
    QVERIFY(isRefused(R"({"train":{"ann":[1,2]},"test":{"bob":[3]}})", "deeper than users"));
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
