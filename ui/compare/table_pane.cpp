#include "ui/compare/table_pane.h"

#include <QBoxLayout>
#include <QPushButton>

#include "core/report/analysis/analyses.h"
#include "core/report/compare/comparison.h"
#include "core/report/stability/churn_figures.h"
#include "core/report/study/study_report.h"
#include "ui/compare/table_dialog.h"
#include "ui/widgets/study_boxes.h"

namespace asnmf {
namespace {

enum class TableKind { Main, Ablation, Charts, ByRate, ByK, ByRank, Churn, Settings, Tuning };

Table tableOf(TableKind kind, const Document& document) {
  switch (kind) {
    case TableKind::Ablation:
      return ablationTable(document);
    case TableKind::Charts:
      return chartsTable(document, document.view.dataset);
    case TableKind::ByRate:
      return rateTable(document);
    case TableKind::ByK:
      return kTable(document);
    case TableKind::ByRank:
      return rankTable(document);
    case TableKind::Churn:
      return churnTable(document, document.view.dataset);
    case TableKind::Settings:
      return settingsTable(document, document.view.dataset);
    case TableKind::Tuning:
      return tuningTable(document, document.view.dataset);
    case TableKind::Main:
      break;
  }
  return mainTable(document);
}

QWidget* belowLabel(const QString& label, QWidget* control) {
  auto* both = new QWidget;
  auto* column = new QVBoxLayout(both);
  column->setContentsMargins({});
  column->setSpacing(2);
  column->addWidget(labelFor(label, control));
  column->addWidget(control);
  return both;
}

}  // namespace

TablePane::TablePane(Workspace& workspace)
    : workspace_(workspace),
      table_(new TableView),
      kind_(described(new QComboBox, "Table", "Which table is shown.")),
      focus_(belowLabel("F&ocus", makeFocusBox(workspace))),
      refresher_(new Refresher(this, [this] { refresh(); })) {
  auto* options = described(new QPushButton("Table options…"), "Table options",
                            "Choose the table's metrics, rows, decimals and dataset names.");
  options_ = options;
  kind_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  kind_->setMinimumContentsLength(13);
  auto* controls = new QVBoxLayout;
  controls->setSpacing(8);
  controls->addSpacing(6);
  controls->addWidget(belowLabel("Ta&ble", kind_));
  controls->addWidget(focus_);
  controls->addWidget(options_);
  controls->addStretch();
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(10);
  row->addWidget(table_, 1);
  row->addLayout(controls);

  onChoice(kind_, [this](int) { refresher_->request(); });
  connect(options, &QPushButton::clicked, this, [this] { (new TableDialog(workspace_, window()))->open(); });
  connect(&workspace, &Workspace::changed, refresher_, &Refresher::request);
}

void TablePane::refreshKinds() {
  const Study& study = workspace_.study();
  const bool showsChurn = isChurnLine(workspace_.view().line);
  const QStringList models = study.builtInModels();
  QList<std::pair<QString, int>> kinds;
  const auto offer = [&](const QString& label, TableKind kind, bool applies = true) {
    if (applies) kinds.append({label, static_cast<int>(kind)});
  };
  offer("Main results", TableKind::Main);
  offer("Ablation", TableKind::Ablation, std::ranges::any_of(study.variants, [&](const Variant& variant) {
          return models.contains(variant.name);
        }));
  offer("Both charts", TableKind::Charts);
  offer("By rate", TableKind::ByRate);
  offer("By K", TableKind::ByK, infoOf(study.task).ranksItems);
  offer("By rank", TableKind::ByRank, study.allRanks().size() > 1);
  offer("Churn", TableKind::Churn, showsChurn);
  offer("Settings used", TableKind::Settings);
  offer("Settings tried", TableKind::Tuning);
  // A churn line brings its table with it.
  const int churn = static_cast<int>(TableKind::Churn);
  setChoices(kind_, kinds, showsChurn && kind_->findData(churn) < 0 ? churn : kind_->currentData().toInt());
  if (kind_->currentIndex() < 0) kind_->setCurrentIndex(0);
}

void TablePane::refresh() {
  if (workspace_.isEmpty()) return;
  refreshKinds();
  const auto kind = static_cast<TableKind>(kind_->currentData().toInt());
  focus_->setVisible(kind == TableKind::Main);
  options_->setVisible(kind == TableKind::Main || kind == TableKind::Ablation);
  const Table table = tableOf(kind, workspace_.document());
  // A what-if drag leaves it as it is, and laying it out again would take much of a frame.
  if (table != table_->table()) table_->setTable(table);
}

}  // namespace asnmf
