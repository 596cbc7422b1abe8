#include <QSpinBox>
#include <QTemporaryDir>

#include "core/explore/id_lookup.h"
#include "core/explore/list_tables.h"
#include "core/study_file/study_file.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"
#include "tests/ui_window/window_driver.h"

namespace asnmf {

using test::WindowDriver;

class ExploreTest : public QObject {
  Q_OBJECT

  const QTemporaryDir folder_;
  const QString data_ = test::writeRatings(folder_.filePath("ratings.csv"));

  // One job's result may start the next.
  static bool settled(const WindowDriver& ui) { return ui.settle() && ui.settle(); }

  // A page, or what one of them offers in a box.
  static bool showPage(const WindowDriver& ui, const QString& name) {
    ui.chooseMenuItem("Explore");
    const bool isInside = name.startsWith("AS-NMF") || name.startsWith("SISA");
    ui.showPage(name == "One user" ? name : isInside ? "Inside the models" : "Recommend");
    if (name != "One user") ui.choose(isInside ? "Subject" : "Lists", name);
    return settled(ui);
  }

  bool open(WindowDriver& ui, const QString& page) const {
    ui.workspace.openData({data_});
    return ui.settle() && showPage(ui, page);
  }

  static void enter(const WindowDriver& ui, const QString& field, const QString& text) {
    auto* edit = ui.named<QLineEdit>(field);
    edit->setText(text);
    QTest::keyClick(edit, Qt::Key_Return);
    QVERIFY(settled(ui));
  }

  // The visible table whose title holds these words, or an empty one.
  static Table shown(const WindowDriver& ui, const QString& words) {
    for (const TableView* view : ui.window.findChildren<TableView*>()) {
      if (view->isVisible() && view->table().title.contains(words)) return view->table();
    }
    return {};
  }

  static QStringList column(const Table& table, int position) {
    QStringList texts;
    for (const auto& row : table.rows) texts.append(row[position].text);
    return texts;
  }

  static QStringList freshList(const WindowDriver& ui, const KnownValues& known) {
    Trainer trainer(0);
    const Recommender model =
        trainRecommender(trainer, ui.workspace.dataset(), ui.workspace.study(), "as-nmf", TrainedOn::AllData);
    return column(listTable(model, listForNewcomer(model, IdKind::User, known, {}), {}), 2);
  }

 private Q_SLOTS:
  void hiddenPagesLetGoOfTheLastDataset() {
    WindowDriver ui;
    QVERIFY(open(ui, "One user") && showPage(ui, "For a new user"));
    enter(ui, "Search", "2");
    QVERIFY(showPage(ui, "SISA forgets a user"));
    const std::weak_ptr<const Dataset> last = ui.workspace.dataset();
    ui.chooseMenuItem("Compare");
    ui.workspace.openData(
        {test::writeRatings(folder_.filePath("other.csv"), test::smallDatasetLines().mid(100))});
    QVERIFY(settled(ui));
    QTRY_VERIFY(last.expired());
  }

  void aUserIsShownForEveryModelAndAnUnknownOneIsNamed() {
    WindowDriver ui;
    QVERIFY(open(ui, "One user"));
    QVERIFY(shown(ui, "Top 10 for user").title.endsWith("test items"));
    enter(ui, "User", "1");
    ui.click("Next user");
    ui.named<QSpinBox>("List length")->setValue(7);
    ui.choose("Order by", "WMF");
    QVERIFY(settled(ui));
    const Table lists = shown(ui, "Top 7 for user 2");
    QCOMPARE(lists.columns.size(), 1 + ui.workspace.study().builtInModels().size());
    QCOMPARE(column(lists, 2).join(""), "1234567");
    QVERIFY(!shown(ui, "History").rows.empty());
    QVERIFY(lists.note.contains("trained on 80% of ratings"));
    QVERIFY(!shown(ui, "Why WMF").rows.empty());
    QTest::keyClick(ui.named<QWidget>(lists.title), Qt::Key_Right);
    QVERIFY(settled(ui));
    QVERIFY(shown(ui, "Why WMF").rows.empty() && !shown(ui, "BPR").title.isEmpty());
    auto* field = ui.named<QLineEdit>("User");
    field->selectAll();
    QTest::keyClick(field, '0');
    QVERIFY(QApplication::activePopupWidget() != nullptr);
    QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Return);
    QVERIFY(settled(ui));
    QVERIFY(ui.texts("empty-page").value(0).contains(R"(no user with the id "0")"));
    enter(ui, "User", "012");
    QVERIFY(ui.texts("empty-page").value(0).contains(R"(Near match: "12")"));
    QVERIFY(shown(ui, "History").rows.empty());
  }

  void aNewUsersListFollowsTicksRatingsAndTheStudy() {
    WindowDriver ui;
    QVERIFY(open(ui, "For a new user"));
    enter(ui, "Search", "2");
    enter(ui, "Search", "6");
    QCOMPARE(column(shown(ui, "for the new user"), 2), freshList(ui, {{1, 5}, {5, 5}}));
    ui.workspace.editStudy([](Study& study) { study.task = Task::Ratings; });
    QVERIFY(settled(ui));
    ui.named<QDoubleSpinBox>("Rating of 6")->setValue(1);
    ui.type("Rank", "6");
    QVERIFY(settled(ui));
    QCOMPARE(column(shown(ui, "for the new user"), 2), freshList(ui, {{1, 5}, {5, 1}}));

    ui.workspace.openData({kSamplePath});
    QVERIFY(settled(ui));
    QVERIFY(shown(ui, "for the new user").rows.empty());
    enter(ui, "Search", "western film 50");
    QVERIFY(ui.named<QLabel>("Status")->text().contains("all of the synthetic sample"));
  }

  void everyPageFitsASmallScreen() {
    WindowDriver ui;
    const auto fits = [&] { return QRect(0, 0, 1280, 720).contains(QRect({}, ui.window.minimumSizeHint())); };
    QVERIFY(open(ui, "One user") && fits());
    for (const char* page : {"For every user", "Similar items", "For a new user", "For a new item",
                             "AS-NMF's factors", "AS-NMF's convergence", "SISA forgets a user"}) {
      QVERIFY2(showPage(ui, page) && fits(), page);
      if (QString(page).contains("new")) enter(ui, "Search", "3");
      QVERIFY2(fits(), page);
    }
    ui.click("Forget");
    QVERIFY(settled(ui) && fits());
    ui.chooseMenuItem("Data");
    QVERIFY(settled(ui) && fits());
  }

  void theSearchForTheBestModelGoesOnBehindOtherPages() {
    WindowDriver ui;
    QVERIFY(open(ui, "For every user"));
    const auto isWorking = [&] { return ui.workspace.jobs().isRunning("explore recommend"); };
    ui.click("Find the best model");
    QCoreApplication::processEvents();
    ui.chooseMenuItem("Compare");
    ui.type("Rank", "6");
    QVERIFY(isWorking());
    ui.workspace.editStudy([](Study& study) { ++study.seed; });
    QVERIFY(!isWorking());
  }

  void anotherFileStartsNoSearchForTheBestModel() {
    WindowDriver ui;
    QVERIFY(open(ui, "For every user"));
    ui.click("Find the best model");
    ui.workspace.openData({test::writeRatings(folder_.filePath("other.csv"))});
    QVERIFY(settled(ui));
    QCOMPARE(ui.named<QComboBox>("Model")->currentText(), "AS-NMF");
  }

  void workStopsWhenHiddenAndCanBeResumed() {
    WindowDriver ui;
    QVERIFY(open(ui, "AS-NMF's convergence"));
    QCOMPARE(shown(ui, "last iteration").rows.size(), 2U);
    const auto isWorking = [&] { return ui.workspace.jobs().isRunning("explore convergence"); };
    ui.type("Rank", "5");
    QCoreApplication::processEvents();
    QVERIFY(isWorking() && shown(ui, "last iteration").rows.empty());
    ui.chooseMenuItem("Compare");
    ui.type("Rank", "6");
    QCoreApplication::processEvents();
    QVERIFY(!isWorking());
    ui.chooseMenuItem("Explore");
    QVERIFY(isWorking());
    ui.click("Stop");
    ui.click("Resume");
    QVERIFY(settled(ui));
    QCOMPARE(shown(ui, "last iteration").rows.size(), 2U);
  }

  void theOtherPagesDoTheirJobs() {
    WindowDriver ui;
    QVERIFY(open(ui, "For a new item"));
    enter(ui, "Search", "3");
    QCOMPARE(shown(ui, "for the new item").rows.size(), 149U);
    QVERIFY(ui.named<QLabel>("Newcomer")->text().startsWith("L(x) = "));

    QVERIFY(showPage(ui, "AS-NMF's factors"));
    QTest::keyClick(ui.named<QWidget>("Factors"), Qt::Key_Down);
    QVERIFY(settled(ui));
    QVERIFY(!shown(ui, "Top items of F2").rows.empty());

    QVERIFY(showPage(ui, "SISA forgets a user"));
    ui.click("Forget");
    QVERIFY(settled(ui));
    QCOMPARE(column(shown(ui, "Forgotten users"), 6), QStringList{"identical"});

    QVERIFY(showPage(ui, "For every user"));
    ui.click("Save all lists");
    WindowDriver::chooseFile(folder_.filePath("lists.csv"));
    QVERIFY(settled(ui));
    QCOMPARE(test::readFile(folder_.filePath("lists.csv")).count('\n'), 1501);

    QVERIFY(showPage(ui, "Similar items"));
    enter(ui, "Search", "6");
    QCOMPARE(shown(ui, "Items like 6").rows.size(), 10U);
  }

  void aShopAllowsSeenItemsInOneUndoableClickAndSavesListsWithoutPostage() {
    QByteArray log = "user,item,timestamp\n";
    for (int row = 0; row < 900; ++row)
      log += QString("%1,%2,%3\n")
                 .arg(row % 31)
                 .arg(row % 3 == 0 ? "POST" : QString::number(row % 31 + row % 7))
                 .arg(1'700'000'000 + row)
                 .toUtf8();
    WindowDriver ui;
    QVERIFY(ui.openSmallStudy(test::writeFile(folder_.filePath("shop.csv"), log)));
    ui.chooseMenuItem("Data");
    QVERIFY(settled(ui));
    QVERIFY(ui.texts("repeats").value(0).contains("of 900 events"));
    ui.click("Allow seen items");
    QVERIFY(settled(ui) && ui.texts("repeats").isEmpty());
    QCOMPARE(ui.workspace.study().seenInSplit(), Seen::Allowed);

    QVERIFY(showPage(ui, "For every user"));
    QVERIFY(column(shown(ui, "first users"), 2).contains("POST"));
    ui.click("Leave out items");
    QWidget* panel = QApplication::activePopupWidget();
    QTest::keyClicks(panel->focusWidget(), "post");
    QTest::keyClick(panel->focusWidget(), Qt::Key_Return);
    panel->close();
    QVERIFY(settled(ui));
    ui.click("Save all lists");
    WindowDriver::chooseFile(folder_.filePath("shop-lists.csv"));
    QVERIFY(settled(ui));
    const QByteArray saved = test::readFile(folder_.filePath("shop-lists.csv"));
    QVERIFY(saved.startsWith("user,position,item,score,because_of") && !saved.contains("POST"));

    ui.workspace.saveStudy(folder_.filePath("shop.asnmf"));
    const Document reopened = openStudy(folder_.filePath("shop.asnmf"));
    QCOMPARE(excludedItems(reopened, *ui.workspace.dataset()),
             std::set{requireId(*ui.workspace.dataset(), IdKind::Item, "POST")});
    ui.workspace.history().undo();
    QVERIFY(settled(ui) && column(shown(ui, "first users"), 2).contains("POST"));
    ui.workspace.history().undo();
    QVERIFY(ui.workspace.study().seen == Seen::Excluded && ui.workspace.study().split == SplitKind::Random);
  }
};

ASNMF_REGISTER_TEST(ExploreTest)

}  // namespace asnmf

#include "explore_test.moc"
