#include <QSpinBox>
#include <QTemporaryDir>

#include "core/explore/list_tables.h"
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

  static bool showPage(const WindowDriver& ui, const QString& name) {
    ui.chooseMenuItem("Explore");
    ui.showPage(name);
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
    return column(newcomerTables(model, IdKind::User, known, {}).list.table, 2);
  }

 private Q_SLOTS:
  void hiddenPagesLetGoOfTheLastDataset() {
    WindowDriver ui;
    QVERIFY(open(ui, "Known user") && showPage(ui, "New user") && showPage(ui, "Forget a user"));
    const std::weak_ptr<const Dataset> last = ui.workspace.dataset();
    ui.chooseMenuItem("Compare");
    ui.workspace.openData(
        {test::writeRatings(folder_.filePath("other.csv"), test::smallDatasetLines().mid(100))});
    QVERIFY(settled(ui));
    QTRY_VERIFY(last.expired());
  }

  void aUserIsShownForEveryModelAndAnUnknownOneIsNamed() {
    WindowDriver ui;
    QVERIFY(open(ui, "Known user"));
    ui.click("Next user");
    ui.named<QSpinBox>("List length")->setValue(7);
    QVERIFY(settled(ui));
    const Table lists = shown(ui, "Top 7 for user 2");
    QCOMPARE(lists.columns.size(), 1 + ui.workspace.study().builtInModels().size());
    QCOMPARE(lists.rows.size(), 7U);
    QVERIFY(!shown(ui, "History").rows.empty());
    QVERIFY(lists.note.contains("Trained on 80% of ratings"));
    auto* field = ui.named<QLineEdit>("User");
    field->selectAll();
    QTest::keyClick(field, '0');
    QVERIFY(QApplication::activePopupWidget() != nullptr);
    QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Return);
    QVERIFY(settled(ui));
    QVERIFY(ui.named<QLabel>("Status")->text().contains(R"(no user with the id "0")"));
    enter(ui, "User", "012");
    QVERIFY(ui.named<QLabel>("Status")->text().contains(R"(Near match: "12")"));
    QVERIFY(shown(ui, "History").rows.empty());
  }

  void aNewUsersListFollowsTicksRatingsAndTheStudy() {
    WindowDriver ui;
    QVERIFY(open(ui, "New user"));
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
    QVERIFY(shown(ui, "for the new user").title.contains("all of the synthetic sample"));
  }

  void workStopsWhenHiddenAndCanBeResumed() {
    WindowDriver ui;
    QVERIFY(open(ui, "Convergence"));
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
    QVERIFY(open(ui, "New item"));
    enter(ui, "Search", "3");
    QCOMPARE(shown(ui, "for the new item").rows.size(), 149U);
    QVERIFY(ui.named<QLabel>("Loss")->text().startsWith("L(x) = "));

    QVERIFY(showPage(ui, "Factors"));
    QTest::keyClick(ui.named<QWidget>("Factors"), Qt::Key_Down);
    QVERIFY(settled(ui));
    QVERIFY(!shown(ui, "Top items of F2").rows.empty());

    QVERIFY(showPage(ui, "Forget a user"));
    ui.click("Forget");
    QVERIFY(settled(ui));
    QCOMPARE(column(shown(ui, "Forgotten users"), 6), QStringList{"identical"});

    QVERIFY(showPage(ui, "Save as CSV"));
    ui.click("Save every user's list");
    WindowDriver::chooseFile(folder_.filePath("lists.csv"));
    QVERIFY(settled(ui));
    QCOMPARE(test::readFile(folder_.filePath("lists.csv")).count('\n'), 1501);
  }
};

ASNMF_REGISTER_TEST(ExploreTest)

}  // namespace asnmf

#include "explore_test.moc"
