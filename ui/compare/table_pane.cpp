#include "ui/compare/table_pane.h"

#include "core/report/analysis/analyses.h"
#include "core/report/compare/comparison.h"
#include "core/report/stability/churn_figures.h"
#include "core/report/study/study_report.h"
#include "ui/compare/table_dialog.h"
#include "ui/tables/table_view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/refresher.h"
#include "ui/widgets/study_boxes.h"

namespace asnmf {
namespace {

constexpr auto kMainResults = "Main results";
constexpr auto kAblationResults = "Ablation";
constexpr auto kChurnResults = "Churn";

struct TableChoice {
  QString label;
  std::function<Table()> build;
  bool applies = true;
};

// Offers the tables that apply, and returns the chosen one.
Table offerTables(QComboBox* box, const Document& document) {
  const Study& study = document.study;
  const int dataset = document.view.dataset;
  const bool showsChurn = isChurnLine(document.view.line);
  const bool hasVariants = std::ranges::any_of(
      study.variants, [&](const Variant& variant) { return study.builtInModels().contains(variant.name); });
  const std::vector<TableChoice> tables{
      {kMainResults, [&] { return mainTable(document); }},
      {kAblationResults, [&] { return ablationTable(document); }, hasVariants},
      {"Both charts", [&] { return chartsTable(document, dataset); }},
      {"By rate", [&] { return rateTable(document); }},
      {"By K", [&] { return kTable(document); }, infoOf(study.task).ranksItems},
      {"By rank", [&] { return rankTable(document); }, study.allRanks().size() > 1},
      {kChurnResults, [&] { return churnTable(document, dataset); }, showsChurn},
      {"Settings used", [&] { return settingsTable(document, dataset); }},
      {"Settings tried", [&] { return tuningTable(document, dataset); }}};
  QList<std::pair<QString, int>> choices;
  for (int index = 0; index < std::ssize(tables); ++index) {
    if (tables[index].applies) choices.append({tables[index].label, index});
  }
  const bool bringsChurn = showsChurn && box->findText(kChurnResults) < 0;  // The line's table comes with it.
  setChoices(box, choices, box->currentData().toInt());
  if (bringsChurn) box->setCurrentText(kChurnResults);
  if (box->currentIndex() < 0) box->setCurrentIndex(0);
  return tables[box->currentData().toInt()].build();
}

}  // namespace

QWidget* createTablePane(Workspace& workspace) {
  auto* view = new TableView;
  auto* kind = described(new QComboBox, "Table", "Which table is shown.");
  kind->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  kind->setMinimumContentsLength(13);
  QComboBox* focusBox = makeFocusBox(workspace);
  QWidget* focus = paneOf(inRow({labelFor("F&ocus", focusBox), focusBox}));
  QWidget* options =
      actionButton("Table options…", "Choose the table's metrics, rows, decimals and dataset names.",
                   [&workspace, view] { openTableDialog(workspace, view->window()); });
  QLayout* controls = inRow({labelFor("Ta&ble", kind), kind, Gap{kGap}, focus, Gap{}, options}, kGap);
  QWidget* pane = cardOf(inColumn({controls, {view, 1}}, kGap));

  auto* refresher = new Refresher(pane, [=, &workspace] {
    if (workspace.isEmpty()) return;
    const Table table = offerTables(kind, workspace.document());
    focus->setVisible(kind->currentText() == kMainResults);
    options->setVisible(kind->currentText() == kMainResults || kind->currentText() == kAblationResults);
    // A what-if drag leaves it as it is, and laying it out again would take much of a frame.
    if (table != view->table()) view->setTable(table);
  });
  QObject::connect(kind, &QComboBox::activated, refresher, &Refresher::request);
  QObject::connect(&workspace, &Workspace::changed, refresher, &Refresher::request);
  return pane;
}

}  // namespace asnmf
