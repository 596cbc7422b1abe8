#include "tests/support/archives.h"
#include "tests/support/reading.h"

namespace asnmf {

class QuestionsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aGuestsOrderIsNotFilledWithTheLastCustomer() {
    const DatasetPtr data =
        test::loadBytes("user,item,status\n1,a,paid\n,b,\n2,a,paid\n,b,\n,c,paid\n,d,\n3,a,paid\n,b,\n",
                        "fill-down=user,status keep=status=paid skip-bad-rows");
    QCOMPARE(data->pairs.entries(), 6);
    QCOMPARE(data->summary.rowsWithoutId, 2);
  }

  void ordersOfManyGuestsAreAskedAboutAndStayNobodys() {
    QByteArray orders = "order,email,sku\n";
    for (int order = 0; order < 12; ++order) {
      const QByteArray name = QByteArray::number(order);
      const QByteArray customer = order % 3 != 2 ? "" : order < 6 ? "ann" : "bob";
      const QByteArray item = customer.isEmpty() ? "guests" : "own";
      orders += name + ',' + customer + ',' + item + "1\n" + name + ",," + item + "2\n" + name + ",," + item +
                "3\n";
    }
    QCOMPARE(test::outcomesOfAnswers(orders, "user-column=email item-column=sku"),
             QStringList({"--fill-down email: ann/own1 ann/own2 ann/own3 bob/own1 bob/own2 bob/own3",
                          "--fill-down none: ann/own1 bob/own1"}));
    // Merged cells are filled to the next user, although its rows come in several sessions.
    QCOMPARE(test::outcomeOf("user,item,day\n1,a,x\n,b,x\n,c,x\n,d,x\n,e,y\n2,a,z\n,b,z\n,c,z\n",
                             "fill-down=user ignore-columns=day"),
             "1/a 1/b 1/c 1/d 1/e 2/a 2/b 2/c");
  }

  void manyColumnsOfNumbersAreAskedAboutAsAMatrix() {
    QByteArray matrix = "p0";
    for (int column = 1; column < 20; ++column) matrix += ",p" + QByteArray::number(column);
    matrix += ("\n1" + QByteArray(",2").repeated(19)).repeated(3);
    const QStringList outcomes = test::outcomesOfAnswers(matrix);
    QCOMPARE(outcomes.size(), 2);
    QVERIFY2(outcomes[0].startsWith("--layout users-by-items: 1/p0=1 "), qPrintable(outcomes[0]));
    QCOMPARE(test::outcomeOf(matrix, "user-column=p0 item-column=p1"), "1/2");
  }

  void everyAnswerLeadsToItsReading_data() {
    QTest::addColumn<QByteArray>("content");
    QTest::addColumn<QStringList>("expected");
    QTest::addColumn<QString>("options");
    const auto row = [](const char* name, const QByteArray& content, const QStringList& expected,
                        const char* options = "") { QTest::newRow(name) << content << expected << options; };
    row("events", "user,item,event_type,price\n1,a,purchase,3\n1,b,remove_from_cart,4\n",
        {"--keep event_type=purchase: 1/a", "--keep event_type=remove_from_cart: 1/b",
         "--ignore-columns event_type: 1/a 1/b"});
    row("events without a header", "1,a,pv,1706659200\n1,b,buy,1706659201\n",
        {"--keep 3=pv: 1/a", "--keep 3=buy: 1/b", "--ignore-columns 3: 1/a 1/b"});
    row("events sorted by kind", "user,item,action\n" + QByteArray("1,a,x\n").repeated(3000) + "1,b,y\n",
        {"--keep action=x: 1/a", "--keep action=y: 1/b", "--ignore-columns action: 1/a 1/b"});
    row("events that begin far down",
        QByteArray("{\"user\":1,\"item\":2}\n").repeated(10'000) +
            R"({"user":1,"item":3,"event_type":"remove"})",
        {"--accept-doubts: 1/2 1/3"});
    row("cancelled orders", "user,item,qty,status\n1,a,2,Shipped\n1,b,3,Cancelled\n",
        {"--keep status=Shipped: 1/a=2", "--keep status=Cancelled: 1/b=3",
         "--ignore-columns status: 1/a=2 1/b=3"});
    row("thumbs", "user,item,thumb\n1,a,up\n1,b,down\n",
        {"--keep thumb=up: 1/a", "--keep thumb=down: 1/b", "--value-column thumb: 1/a=1 1/b=0!",
         "--ignore-columns thumb: 1/a 1/b"});
    row("-1 among ratings", "user,item,rating\n1,a,-1\n1,b,6\n1,c,9\n",
        {"--missing -1: 1/b=6 1/c=9", "--missing none: 1/a=-1! 1/b=6 1/c=9"});
    row("two codes, far down", QByteArray("1,a,1\n1,b,5\n").repeated(2000) + "1,c,-999\n1,d,99\n",
        {"--missing -999,99: 1/a=1 1/b=5", "--missing none: 1/a=1 1/b=5 1/c=-999! 1/d=99"});
    row("-1 among shares", "1,a,-1\n1,b,0.2\n1,c,0.9\n",
        {"--missing -1: 1/b=0.2 1/c=0.9", "--missing none: 1/a=-1! 1/b=0.2 1/c=0.9"});
    row("9 among stars", QByteArray("1,a,1\n1,b,3\n1,c,5\n").repeated(3) + "1,d,9\n",
        {"--missing 9: 1/a=1 1/b=3 1/c=5", "--missing none: 1/a=1 1/b=3 1/c=5 1/d=9"});
    row("a count or a user", "2 7 8\n1 7\n",
        {"--layout adjacency --user-column none: 1/7 1/8 2/7",
         "--layout adjacency --user-column 1: 1/7 2/7 2/8"});
    row("baskets of numbers", "7 8\n8 7 9\n7 9\n",
        {"--layout adjacency --user-column none: 1/7 1/8 2/7 2/8 2/9 3/7 3/9",
         "--layout adjacency --user-column 1: 7/8 7/9 8/7 8/9"},
        "layout=adjacency");
    row("a survey with a location", "Respondent,Age,A,B,C,Location\np,30,1,2,3,North\nq,40,4,5,1,South\n",
        {"--layout users-by-items --ignore-columns Age: p/A=1 p/B=2 p/C=3 q/A=4 q/B=5 q/C=1",
         "--layout list: p/North q/South"});
    row("two columns of one name", "movie,Ann,Kim,Bob,Kim\nM,,1,,5\n",
        {"--namesakes separate: Kim/M=1 Kim (2)/M=5", "--namesakes merge: Kim/M=3"});
    row("two rows of one name", "user,A,B\nKim,1,\nKim,5,\n",
        {"--namesakes separate: Kim/A=1 Kim (2)/A=5", "--namesakes merge: Kim/A=3"}, "layout=users-by-items");
    row("lists among other columns", "Row\tUser\tHistory\tShown\n1\tU1\tN1 N2\tN8\n2\tU2\tN2\tN7\n",
        {"--layout adjacency --user-column User --item-column History: U1/N1 U1/N2 U2/N2",
         "--layout list: U1/N1 N2 U2/N2"},
        "item-column=History");
    row("an id and a name for the item", "u\tm1\tThe Who\t13\nu\t\tAbba\t23\n",
        {"--item-column 2: u/m1=13", "--item-column 3: u/Abba=23 u/The Who=13"});
    row("two ratings", "Taster_ID,Product_ID,Taste_Rating,Price_Rating\nS,8,3,1\nS,9,4,2\n",
        {"--value-column Taste_Rating: S/8=3 S/9=4", "--value-column Price_Rating: S/8=1 S/9=2",
         "--value-column none: S/8 S/9"});
    const QByteArray swipes = QByteArray("1,a,left\n1,b,right\n2,a,right\n").repeated(2);
    row("a few values of any words", "user,item,swipe\n" + swipes,
        {"--keep swipe=right: 1/b 2/a", "--keep swipe=left: 1/a", "--ignore-columns swipe: 1/a 1/b 2/a"});
    row("the same without a header", swipes,
        {"--keep 3=right: 1/b 2/a", "--keep 3=left: 1/a", "--ignore-columns 3: 1/a 1/b 2/a"});
    row("a few numbers", "user,item,mood\n" + QByteArray("1,a,1\n1,b,2\n2,a,2\n").repeated(2),
        {"--keep mood=2: 1/b 2/a", "--keep mood=1: 1/a", "--value-column mood: 1/a=1 1/b=2 2/a=2",
         "--ignore-columns mood: 1/a 1/b 2/a"});
    row("merged cells", "user,item\n1,a\n,b\n,c\n,d\n2,a\n,b\n,c\n",
        {"--fill-down user: 1/a 1/b 1/c 1/d 2/a 2/b 2/c", "--fill-down none: 1/a 2/a"});
    const QByteArray orders =
        "order_id,user,status,item\nA,1,paid,a\nA,1,,b\nA,1,,c\nB,1,refunded,d\nB,1,,e\nB,1,,f\nC,2,paid,"
        "a\nC,2,"
        ",b\n";
    row("a status for each order", orders,
        {"--keep status=paid --fill-down status: 1/a 1/b 1/c 2/a 2/b",
         "--keep status=refunded --fill-down status: 1/d 1/e 1/f",
         "--ignore-columns status: 1/a 1/b 1/c 1/d 1/e 1/f 2/a 2/b"});
    row("a filter on that status", orders,
        {"--fill-down status: 1/a 1/b 1/c 2/a 2/b", "--fill-down none: 1/a 2/a"}, "keep=status=paid");
    row("an empty column of ids", "user_id,login,item\n,ann,a\n,bob,a\n",
        {"--user-column login: ann/a bob/a"});
    row("two rows of types, which one marker does not mend",
        "user\titem\tscore\nd\td\treal\nrow\tcol\tclass\n1\ta\t2\n1\tb\t3\n",
        {"--skip-bad-rows: 1/a=2 1/b=3"});
    row("values that are all words", "user,item,rating\n1,a,3 stars\n1,b,4 stars\n",
        {"--value-column none: 1/a 1/b"});
    row("a file that is no data", test::zipped({{"a.csv", "1,x\n"}, {"b.csv", "2,y\n"}, {"c.csv", ""}}),
        {"--member a.csv: 1/x", "--member b.csv: 2/y"});
    row("a stray quote", "user,item\n1,\"a\n2,b\n", {"--keep-stray-quotes: 1/\"a 2/b"});
    row("a word for no value", "user,item,rating\n1,a,4\n1,b,unseen\n",
        {"--skip-bad-rows: 1/a=4", "--missing unseen: 1/a=4"});
  }

  void everyAnswerLeadsToItsReading() {
    QFETCH(QByteArray, content);
    QFETCH(QString, options);
    QTEST(test::outcomesOfAnswers(content, options), "expected");
  }

  void anOptionThatCannotApplyIsRefused_data() {
    QTest::addColumn<QByteArray>("content");
    const auto rows = [](const QByteArray& content, const QList<const char*>& options) {
      for (const char* option : options) QTest::newRow(option) << content;
    };
    rows("user,item\n1,a\n",
         {"sheet=1", "member=a.csv", "min-value=1", "zeros=unrated", "decimal=comma", "merge=max",
          "date-order=day-first", "namesakes=merge", "user-column=1 ignore-columns=1"});
    rows("user,item,time\n1,a,5\n", {"time-from-order=true time-column=3"});
    rows("{\"user\":1,\"item\":2}\n", {"separator=tab", "skip-lines=2", "header=no"});
    rows("user,A,B\n1,4,\n",
         {"layout=users-by-items item-column=A", "layout=users-by-items value-column=A",
          "layout=users-by-items time-from-order=true", "layout=items-by-users user-column=1"});
    rows("0 5 6\n1 5\n", {"layout=adjacency time-column=2"});
    rows("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 4\n", {"layout=items-by-users"});
  }

  void anOptionThatCannotApplyIsRefused() {
    QFETCH(QByteArray, content);
    const QString options = QTest::currentDataTag();
    const QString refusal = test::outcomeOf(content, options);
    QVERIFY2(refusal.contains("--" + options.section(' ', -1).section('=', 0, 0) + " cannot apply"),
             qPrintable(refusal));
  }

  void columnsUnlikeTheRestAreAskedAbout_data() {
    QTest::addColumn<QByteArray>("header");
    QTest::newRow("numbered items") << QByteArray("voter,cast,camp,1,2,3,4,5,6,7,8,9,10,sure\n");
    QTest::newRow("named items") << QByteArray("voter,cast,camp,A,B,C,D,E,F,G,H,I,J,sure\n");
  }

  void columnsUnlikeTheRestAreAskedAbout() {
    QFETCH(QByteArray, header);
    for (int user = 0; user < 10; ++user) {
      header += QByteArray::number(user) + ",12," + QByteArray::number(user % 2);
      for (int item = 0; item < 10; ++item)
        header += (user + item) % 4 > 0 ? "," : item % 2 > 0 ? ",1" : ",-1";
      header += ",0.5\n";
    }
    QVERIFY(test::outcomeOf(header).contains("--ignore-columns cast,camp,sure."));
    QCOMPARE(test::loadBytes(header, "ignore-columns=cast,camp,sure")->items.size(), 10);
  }

  void theLayoutAloneSettlesAWebForm() {
    QCOMPARE(test::outcomeOf("Timestamp,Name,A,B,C\n2024-01-31,p,1,2,3\n2024-01-31,q,4,,\n",
                             "layout=users-by-items"),
             "p/A=1 p/B=2 p/C=3 q/A=4");
  }

  void tooFewBasketsToTellAreOffered() {
    QVERIFY(test::outcomesOfAnswers("Item 1,Item 2,Item 3\ntea,jam,rye\ntea,rye,\njam,,\n")
                .contains("--layout adjacency --user-column none: 1/jam 1/rye 1/tea 2/rye 2/tea 3/jam"));
    QVERIFY(
        test::outcomesOfAnswers("tea,jam,rye\njam,oats\ntea,rye,yam\n")
            .contains(
                "--layout adjacency --user-column none: 1/jam 1/rye 1/tea 2/jam 2/oats 3/rye 3/tea 3/yam"));
  }

  void acceptedDoubtsAreWarnings() {
    const DatasetPtr data = test::loadBytes("user,item,rating,event\n1,a,-1,view\n1,b,6,refund\n1,c,9,view\n",
                                            "accept-doubts=true sheet=2");
    QCOMPARE(test::pairsOf(*data), "1/a=-1! 1/b=6 1/c=9");
    QCOMPARE(data->warnings.size(), 3);
    for (const char* cause : {"no workbook", "\"refund\" (1)", "-1 lies apart"})
      QVERIFY(data->warnings.join(' ').contains(cause));
  }
};

ASNMF_REGISTER_TEST(QuestionsTest)

}  // namespace asnmf

#include "questions_test.moc"
