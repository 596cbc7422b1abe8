#include "tests/support/reading.h"

namespace asnmf {

// Exports as shops, surveys, spreadsheets, pandas and R write them.
class TablesTest : public QObject {
  Q_OBJECT

  static void addColumns() {
    QTest::addColumn<QByteArray>("content");
    QTest::addColumn<QString>("expected");
    QTest::addColumn<QString>("question");
    QTest::addColumn<QString>("answer");
  }

  static void row(const char* name, const QByteArray& content, const char* expected,
                  const char* question = "", const char* answer = "") {
    QTest::newRow(name) << content << expected << question << answer;
  }

 private Q_SLOTS:
  void readWithNoOptions_data() {
    addColumns();
    const char* usual = "ann/Up=4 bob/Heat=2.5";
    row("names in any order", "STARS,Movie Title,Reviewer\n4,Up,ann\n2.5,Heat,bob\n", usual);
    row("pandas index", ",user,item,rating\n0,ann,Up,4.0\n1,bob,Heat,2.5\n", usual);
    row("two pandas indices", ",Unnamed: 0,user,item,rating\n0,0,ann,Up,4\n1,1,bob,Heat,2.5\n", usual);
    row("R write.table", "\"user\" \"item\" \"rating\"\n\"1\" \"ann\" \"Up\" 4\n\"2\" \"bob\" \"Heat\" 2.5\n",
        usual);
    row("R write.csv2",
        "\"\";\"user\";\"item\";\"rating\"\n\"1\";\"ann\";\"Up\";4\n\"2\";\"bob\";\"Heat\";2,5\n", usual);
    row("numpy header", "# user item rating\nann Up 4.0e+00\nbob Heat 2.5e+00\n", usual);
    row("separator hint", "sep=;\nuser;item;rating\nann;Up;4\nbob;Heat;2,5\n", usual);
    row("title and total", "Sales, 2024\n\ncustomer,product,qty\nann,Up,4\n,,\nbob,Heat,2.5\nTotal,,6.5\n",
        usual);
    row("joined files", "user,item,rating\nann,Up,4\nuser,item,rating\nbob,Heat,2.5\n", usual);
    row("psql", " user | item | rating\n------+------+-------\n ann | Up | 4\n bob | Heat | 2.5\n(2 rows)\n",
        usual);
    row("Markdown", "| user | item | rating |\n|---|---|--:|\n| ann | Up | 4 |\n| bob | Heat | 2.5 |\n",
        usual);
    row("line break in a review", "user,item,review,rating\nann,Up,\"Good,\nvery\",4\nbob,Heat,,2.5\n",
        usual);
    row("wide with an average", "user,Up,Heat\nann,4,\nbob,,2.5\nAverage,4,2.5\n", usual);
    row("pandas margins", "user,Up,Heat,All\nann,4,,4\nbob,,2.5,2.5\nAll,4,2.5,3.25\n", usual);
    row("one-hot", "user,A,B,C,D\nann,True,False,False,False\nbob,False,True,False,True\n",
        "ann/A=1 bob/B=1 bob/D=1");
    row("ids in the last column", "A,B,C,D,user\n1,,,,ann\n,,,2,bob\n", "ann/A=1 bob/D=2");
    row("a no-break space", "user,item\n1,a b\n1,a\u00a0b\n", "1/a b");
    row("a comment among the rows", "user,item\n1,a\n# checked, twice, by me\n# padded,\n2,b\n", "1/a 2/b");
    row("ids that start as comments do", "\"# 7\",a,4\n#,b,2\n# 8,c,1\n", "#/b=2 # 7/a=4 # 8/c=1");
    row("an empty string among blanks", "user item note rating\nann Up \"\" 4\nbob\tHeat \"a b\"  2.5\n",
        usual);
    row("Spark's escapes", "user,item,review\n1,\"6\\\", red\",\"a\n\\\"b\\\"\"\n2,\"\\\"c\\\"\",\"\"\n",
        "1/6\", red 2/\"c\"");
    row("a colon after the user", "1:5 6 7\n2:5\n3:\n", "1/5 1/6 1/7 2/5");
    row("a colon before words", "ann:Up,Heat\nbob:Up\n", "ann/Up ann/Heat bob/Up");
    row("Hive's separator", "ann\1Up\0014\nbob\1Heat\0012.5\n", usual);
    row("a till roll", "2024-03-25,08:58:42,100,Tea\n2024-03-25,09:00:00,101,Jam\n", "100/Tea 101/Jam");
    row("the time of day first", "08:58,2024-03-25,100,Tea\n09:00,2024-03-25,101,Jam\n", "100/Tea 101/Jam");
    row("a spreadsheet's till roll", "45376,08:58:42,100,Tea,2\n45376,09:00:00,101,Jam,1\n",
        "100/Tea=2 101/Jam=1");
    row("types below the header", "user,item\nreal,real\n,class\n" + QByteArray("1,2\n").repeated(30), "1/2");
    row("an escape that passes for valid", "user,review,item\n1,\"5\\\"\",a\n2,\\\",b\n3,6\\\" c,c\n",
        "1/a 2/b 3/c");
    row("R's exponents", "user,item\n1e+05,a\n100000,b\n1.2e+07,a\n", "100000/a 100000/b 12000000/a");
    row("few values that describe the item", "user,item,genre\n" + QByteArray("1,a,x\n1,b,y\n").repeated(3),
        "1/a 1/b");
    row("few values beside ratings", "user,item,rating,app\n" + QByteArray("1,a,4,x\n1,a,4,y\n").repeated(3),
        "1/a=4");
    row("pandas names both axes", "item,1,2\nuser,,\nann,4,\nbob,,2\n", "ann/1=4 bob/2=2");
    row("two columns", "ann,Up\nbob,Heat\n", "ann/Up bob/Heat");
    row("a time and no value", "1,2,1706659200\n1,3,1706659201\n", "1/2 1/3");
    row("adjacency", "0 5 6 7\n1 5\n2 6 8\n", "0/5 0/6 0/7 1/5 2/6 2/8");
    row("Python lists", "user,items\nann,\"['Toy Story', \"\"Ocean's, 11\"\"]\"\nann,['Up']\nbob,[]\n",
        "ann/Up ann/Toy Story ann/Ocean's, 11");
    row("JSON lists", "{\"user\":1,\"items\":[5,6]}\n{\"user\":2,\"items\":[5]}\n", "1/5 1/6 2/5");
    row("ids are text", "user,item\n007,a\n 7 ,a\n7.0,a\n7,b\n", "7/a 7/b 007/a 7.0/a");
    row("Windows-1252", "user,item\nRen\xe9,Am\xe9lie\nRen\xe8,Caf\xe9 cr\xe8me\n",
        "Renè/Café crème René/Amélie");
    row("NULL among codes", "customer,sku\nC1,a\nNULL,a\nNULL,b\n", "C1/a");
    row("None among names", "user,item\nann,None\nann,Up\n", "ann/Up ann/None");
    row("returns", "customer,sku,quantity\n1,a,-2\n1,b,0\n1,c,3\n", "1/a=-2! 1/b=0! 1/c=3");
    row("zero says no", "user,item,clicked\n1,a,0\n1,b,1\n", "1/a=0! 1/b=1");
    row("likes", "user,item,feedback\n1,a,Dislike\n1,b,Like\n", "1/a=0! 1/b=1");
    row("thousands", "user,item,plays\n1,a,\"1,234\"\n1,b,\"2,000.5\"\n", "1/a=1234 1/b=2000.5");
    row("a stray 2 among clicks", "user,item,clicks\n1,a,0\n1,b,2\n", "1/a=0! 1/b=2");
    row("a stray 2 among flags", "1,a,0\n1,b,1\n1,c,1\n1,d,2\n", "1/a=0! 1/b=1 1/c=1 1/d=2");
    row("a rating of 0", "1,a,0\n1,b,1\n1,c,7\n", "1/a=0 1/b=1 1/c=7");
    row("a full return", "a,x,2\na,x,-2\na,y,2\na,y,-1\n", "a/x=0! a/y=0.5");
    row("a return among amounts", "user,item,qty\n1,a,-1\n1,b,4\n1,c,5\n1,d,99\n",
        "1/a=-1! 1/b=4 1/c=5 1/d=99");
    row("a scale around 0", "1,a,-1\n1,b,0\n1,c,1\n", "1/a=-1! 1/b=0! 1/c=1");
    row("one kind of event", "user,item,event\n1,a,view\n2,a,view\n", "1/a 2/a");
    row("thumbs as values", "1,a,up\n1,b,Thumbs_Down\n", "1/a=1 1/b=0!");
    row("formula errors", "user,item\nann,#REF!\nann,Up\n#N/A,Up\n", "ann/Up");
    row("a count first", "2 10 11\n1 10\n2 11 12\n", "1/10 1/11 2/10 3/11 3/12");
    row("a count after the user", "a 2 10 11\nb 1 10\nc 2 11 12\n", "a/10 a/11 b/10 c/11 c/12");
    row("LDA-C", "2 0:1 1:2\n1 0:3\n2 1:1 2:4\n", "1/0=1 1/1=2 2/0=3 3/1=1 3/2=4");
    row("baskets", "rye\ntea,jam,rye\ntea,rye\njam,tea\n", "1/rye 2/jam 2/rye 2/tea 3/rye 3/tea 4/jam 4/tea");
    row("baskets with a header", "Item 1,Item 2,Item 3\ntea,jam,rye\ntea,rye,\njam,,\nrye,tea,\n",
        "1/jam 1/rye 1/tea 2/rye 2/tea 3/jam 4/rye 4/tea");
    row("RecBole's token_seq",
        "user_id:token\tseen:token_seq\titem_id:token\n1\t8 18 5\t21\n2\t16 3 1\t22\n3\t1 2 3\t22\n",
        "1/21 2/22 3/22");
    row("shop lines",
        "Name,Customer ID,Lineitem quantity,Lineitem name,Lineitem sku\n#1,9,2,Mug,M1\n#1,9,1,Cap,C2\n",
        "9/C2=1 9/M1=2");
  }

  void readWithNoOptions() {
    QFETCH(QByteArray, content);
    QTEST(test::outcomeOf(content), "expected");
  }

  void doubtsAreAskedAndThenSettled_data() {
    addColumns();
    row("no number", "user,item,rating\n1,a,4\n1,b,five\n", "1/a=4", "line 3, column 3",
        "skip-bad-rows=true");
    row("a field too many", "user,item,rating\n1,a,4\n1,b,4,5\n2,a,1\n", "1/a=4 2/a=1", "line 3",
        "skip-bad-rows=true");
    row("decimal mark", "user;item;plays\n1;a;1,234\n", "1/a=1.234", "--decimal", "decimal=comma");
    row("two user columns", "user_id,customer_id,item\n1,2,a\n", "2/a", "--user-column",
        "user-column=customer_id");
    row("an index and no user", ",item,rating\n0,a,4\n1,b,5\n", "0/a=4 1/b=5", "--user-column",
        "user-column=1");
    row("an index and no header", "0,7,a,4\n1,7,b,5\n2,8,a,1\n3,8,b,2\n", "7/a=4 7/b=5 8/a=1 8/b=2",
        "counts the rows", "ignore-columns=1");
    row("neutral names", "source,target\nann,Up\n", "ann/Up", "--user-column", "user-column=1");
    row("unknown names above codes", "wer,was\nu1,p1\nu1,p2\nu2,p1\n", "u1/p1 u1/p2 u2/p1", "--user-column",
        "user-column=1");
    row("an unnamed yes or no", "user,item,kept\n1,a,no\n1,b,yes\n", "1/a=0! 1/b=1", "--value-column",
        "value-column=kept");
    row("item first", "0001,A1ZCPG3D3HGRS,5\n", "A1ZCPG3D3HGRS/0001=5", "--user-column", "user-column=2");
    row("a category before the rating", "1,a,17,4\n1,b,23,4\n1,c,9,4\n", "1/a=4 1/b=4 1/c=4",
        "--value-column", "value-column=4");
    row("wide either way", ",A,B\nx,1,\ny,,2\n", "A/x=1 B/y=2", "--layout", "layout=items-by-users");
    row("a product called Beer", "customer,Milk,Beer,Eggs\nann,1,2,\nbob,,1,\n",
        "ann/Beer=2 ann/Milk=1 bob/Beer=1", "--layout", "layout=users-by-items");
    row("a survey with ages", "respondent,Age,Up,Heat\n1,34,4,\n2,51,,2\n", "1/Up=4 2/Heat=2", "\"Age\"",
        "ignore-columns=Age");
    row("99 for no rating", "user,A,B,C,D\n1,99,99,99,2\n2,3,99,99,99\n", "1/D=2 2/A=3", "--missing 99",
        "missing=99");
    row("ticked boxes", "user,movies\n1,Toy Story;Up\n2,Up;Heat\n3,Toy Story\n",
        "1/Up 1/Toy Story 2/Up 2/Heat 3/Toy Story", "--layout adjacency", "layout=adjacency");
    row("lists beside a name", "user,city,items\n1,Rome,\"[5, 6]\"\n", "1/5 1/6", "--item-column items",
        "ignore-columns=city");
    row("sets", "user,items\n1,\"{5, 6}\"\n2,{5}\n3,\"{6, 7}\"\n", "1/5 1/6 2/5 3/6 3/7", "--layout",
        "layout=adjacency");
    row("a field too few", "user,item,rating,time\n1,a,4,881250949\n1,b,881250949\n", "1/a=4", "line 3",
        "skip-bad-rows=true");
    row("an unnamed scale", "user,item,mood\n1,a,-2\n1,b,2\n", "1/a=-2! 1/b=2", "--value-column",
        "value-column=mood");
    row("merged cells", "user,item\n1,a\n,b\n,c\n,d\n2,a\n,b\n,c\n", "1/a 2/a", "--fill-down user",
        "skip-bad-rows=true");
    row("no value", "user,item,rating\n1,a,4\n1,a,\n", "1/a=4", "is empty", "skip-bad-rows=true");
  }

  void doubtsAreAskedAndThenSettled() {
    QFETCH(QByteArray, content);
    QFETCH(QString, question);
    QFETCH(QString, answer);
    const QString asked = test::outcomeOf(content);
    QVERIFY2(asked.contains(question), qPrintable(asked));
    QTEST(test::outcomeOf(content, answer), "expected");
  }

  void aGuestAccountIsAskedAbout() {
    QByteArray content = "customer,sku\n";
    for (int customer = 1; customer <= 12; ++customer)
      content += "0,b\n" + QByteArray::number(customer) + ",a\n";
    QVERIFY(test::outcomeOf(content).contains("--missing 0"));
    QCOMPARE(test::loadBytes(content, "missing=0")->summary.rowsWithoutId, 12);
    QCOMPARE(test::loadBytes(content, "missing=none")->users.size(), 13);
  }

  void repeatsMergeAsAsked() {
    const QByteArray content = "user,item,rating,time\n1,a,5,20\n1,a,3,30\n1,a,1,10\n,a,2,10\n";
    QCOMPARE(test::outcomeOf(content), "1/a=3");
    QCOMPARE(test::outcomeOf(content, "merge=sum"), "1/a=9");
    QCOMPARE(test::outcomeOf(content, "merge=max"), "1/a=5");
    QCOMPARE(test::outcomeOf(content + "1,a,4,40\n", "merge=latest"), "1/a=4");
    const DatasetPtr data = test::loadBytes(content);
    QCOMPARE(data->times[0], 10'000);
    QCOMPARE(data->summary.repeatsMerged, 2);
    QCOMPARE(data->summary.rowsWithoutId, 1);
  }

  void mostlyZerosAreAQuestionForRatingsAlone() {
    const QByteArray content = "user,isbn,rating\n1,a,0\n1,b,0\n1,c,8\n";
    QCOMPARE(test::outcomeOf(content), "1/a=0 1/b=0 1/c=8");
    QVERIFY(test::loadBytes(content)->ratingsProblem.text().contains("--zeros"));
    QCOMPARE(test::loadBytes(content, "zeros=rating")->ratingsProblem.text(), "");
    QCOMPARE(test::outcomeOf(content, "zeros=unrated"), "1/c=8");
  }

  void timesAreReadAsWritten() {
    for (const char* time : {"1706704200", "1706704200000", "2024-01-31T13:30:00+01:00", "31.01.2024 12:30",
                             "1/31/2024 12:30 PM", "\"Jan 31, 2024 12:30\"", "2024-01-31 12:30:00 UTC"}) {
      QCOMPARE(test::loadBytes(QByteArray("user,item,date\n1,a,") + time)->times,
               std::vector<std::int64_t>{1'706'704'200'000});
    }
    const QByteArray doubtful = "user,item,date\n1,a,01/02/2024\n";
    QVERIFY(test::loadBytes(doubtful)->timeProblem.text().contains("--date-order"));
    QCOMPARE(test::loadBytes(doubtful, "date-order=month-first")->times.at(0), 1'704'153'600'000);
    QCOMPARE(test::loadBytes(doubtful + "1,b,13/02/2024\n")->times.at(0), 1'706'745'600'000);
  }

  void theTimeIsFoundByItsCells() {
    const auto timesOf = [](const QByteArray& content) { return test::loadBytes(content)->times; };
    const std::vector<std::int64_t> times = timesOf("user,item,date\n1,a,2024-01-31\n1,b,2024-02-01\n");
    QCOMPARE(timesOf("user,item,t_dat\n1,a,2024-01-31\n1,b,2024-02-01\n"), times);
    QCOMPARE(timesOf("user,item,wann\n1,a,1706659200\n1,b,1706745600\n"), times);
    QCOMPARE(timesOf("user,item,tag\n1,a,20240131\n1,b,20240201\n"), times);
    QVERIFY(timesOf("user,item,order_id\n1,a,1706659200\n1,b,1706745600\n").empty());
    QVERIFY(
        timesOf("user,item,dob\n1,a,1990-01-31\n1,b,1990-01-31\n2,a,1980-01-31\n2,b,1980-01-31\n").empty());
    QVERIFY(test::loadBytes("user,item,von,bis\n1,a,2024-01-31,2024-02-01\n")
                ->timeProblem.text()
                .contains("--time-column bis"));
  }

  void rowsWithoutATimeCanBeLeftOut() {
    const QByteArray content = "user,item,rating,date\n1,a,4,\n1,b,2,2024-01-31\n2,c,3,soon\n";
    QVERIFY(test::loadBytes(content)->timeProblem.text().contains("--skip-untimed"));
    const DatasetPtr data = test::loadBytes(content, "skip-untimed=");
    QCOMPARE(test::pairsOf(*data), "1/b=2");
    QVERIFY(data->timeProblem.isEmpty());
    QCOMPARE(data->preprocessing, QStringList{"Left out 2 rows without a time."});
  }

  void minimumsApplyUntilNothingChanges() {
    const QByteArray content = "user,item,rating\n1,a,5\n1,b,5\n2,a,5\n2,b,2\n3,b,5\n3,c,5\n";
    QCOMPARE(test::outcomeOf(content, "min-user-interactions=2 min-item-interactions=2"),
             "1/a=5 1/b=5 2/a=5 2/b=2");
    QCOMPARE(test::loadBytes(content, "min-value=4")->interactions(), 5);
    QVERIFY(test::outcomeOf(content, "min-user-interactions=3").contains("leave nothing"));
  }

  void oddIdsAreNoted() {
    QVERIFY(test::loadBytes("user,item\n9.06e+17,a\n")->warnings.join(' ').contains("rounded"));
    QVERIFY(test::loadBytes("user,item\n17,a\n17.0,b\n")->warnings.join(' ').contains("kept apart"));
    QVERIFY(test::loadBytes("user,item\n1.23457e+06,a\n")->warnings.join(' ').contains("rounded"));
    QCOMPARE(test::loadBytes("user,item\n12e34,a\n1e+05,a\n")->warnings, QStringList());
    QVERIFY(test::loadBytes("user,item\n1,Up\n1,up\n")->summary.notes.join(' ').contains("kept apart"));
    QVERIFY(test::loadBytes("user,isbn\n1,9.78E+12\n")->summary.notes.join(' ').contains("rounded"));
  }
};

ASNMF_REGISTER_TEST(TablesTest)

}  // namespace asnmf

#include "tables_test.moc"
