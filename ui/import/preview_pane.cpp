#include "ui/import/preview_pane.h"

#include <QFontDatabase>
#include <QHeaderView>
#include <QLabel>
#include <QPlainTextEdit>
#include <QTableWidget>

#include "core/io/fields/column_names.h"
#include "core/report/data/dataset_summary.h"
#include "ui/widgets/controls.h"

namespace asnmf {
namespace {

QTableWidget* makeGrid() {
  auto* grid = new QTableWidget;
  grid->setEditTriggers(QAbstractItemView::NoEditTriggers);
  grid->setTabKeyNavigation(false);
  grid->setWordWrap(false);
  grid->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  grid->horizontalHeader()->setMaximumSectionSize(180);
  grid->horizontalHeader()->setResizeContentsPrecision(20);
  grid->horizontalHeader()->setHighlightSections(false);
  grid->verticalHeader()->setDefaultSectionSize(grid->fontMetrics().height() + 6);
  return grid;
}

void fillGrid(QTableWidget* grid, const QStringList& columns, const std::vector<QStringList>& rows) {
  grid->clear();
  grid->setColumnCount(static_cast<int>(columns.size()));
  grid->setRowCount(static_cast<int>(rows.size()));
  grid->setHorizontalHeaderLabels(columns);
  for (int row = 0; row < grid->rowCount(); ++row) {
    for (int column = 0; column < rows[row].size(); ++column)
      grid->setItem(row, column, new QTableWidgetItem(rows[row][column]));
  }
  grid->resizeColumnsToContents();
}

QString roleOfColumn(const ImportOptions& settled, int column) {
  for (const Role role : kRoles) {
    const QString name = roleName(role);
    if (settled.*columnOptionOf(role) == QString::number(column + 1))
      return name.front().toUpper() + name.mid(1);
  }
  return {};
}

}  // namespace

PreviewPane::PreviewPane() : raw_(new QPlainTextEdit), table_(makeGrid()), pairs_(makeGrid()) {
  raw_->setReadOnly(true);
  raw_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  raw_->setLineWrapMode(QPlainTextEdit::NoWrap);
  raw_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  pairs_->verticalHeader()->hide();
  addStage("Raw text", "raw-text", "The first lines of the file", raw_);
  addStage("Table as read", "table", "The first rows with their line numbers, and the role of each column",
           table_);
  addStage("Resulting pairs", "pairs",
           "The first pairs in the order of their ids, after merging and filtering", pairs_);
  setChildrenCollapsible(false);
  setSizes({2600, 3900, 3500});
}

void PreviewPane::addStage(const QString& title, const QString& name, const QString& help, QWidget* view) {
  view->setObjectName(name);
  view->setAccessibleName(title);
  view->setToolTip(help);
  addWidget(paneOf(inColumn({new QLabel(title), view}, 3)));
}

void PreviewPane::showPreview(const ImportPreview& preview) {
  if (raw_->toPlainText() != preview.rawText) raw_->setPlainText(preview.rawText);
  raw_->parentWidget()->setVisible(preview.isText);
  QStringList headings;
  for (int column = 0; column < preview.columns.size(); ++column) {
    const QString role = roleOfColumn(preview.settled, column);
    const QString name = preview.columns[column].simplified();
    headings << (name.isEmpty() ? QString::number(column + 1) : name) + '\n' +
                    (role.isEmpty() ? "" : "→ " + role);
  }
  fillGrid(table_, headings, preview.rows);
  table_->setVerticalHeaderLabels(preview.lineNumbers);
}

void PreviewPane::showPairs(const DatasetPtr& dataset) {
  constexpr std::size_t kShown = 100;
  if (!dataset) return fillGrid(pairs_, {}, {});
  std::vector<QStringList> rows;
  const SparseMatrix& pairs = dataset->pairs;
  for (Index user = 0; user < pairs.rows() && rows.size() < kShown; ++user) {
    for (std::int64_t entry = pairs.offsets[user]; entry < pairs.offsets[user + 1] && rows.size() < kShown;
         ++entry) {
      const Index item = pairs.indices[entry];
      const bool timed = !dataset->times.empty() && dataset->times[entry] != kNoTime;
      const auto timeText = [&](std::int64_t time) {
        return dataset->timesAreOrder ? QString::number(time) : formatTime(time);
      };
      rows.push_back({dataset->users.text(user), dataset->items.text(item),
                      QString::number(pairs.values[entry], 'g', 7),
                      timed ? timeText(dataset->times[entry]) : QString(), dataset->titles.value(item)});
    }
  }
  fillGrid(pairs_, {"User", "Item", "Value", dataset->timesAreOrder ? "Order" : "Time (UTC)", "Title"}, rows);
  pairs_->setColumnHidden(2, !dataset->hasValues);
  pairs_->setColumnHidden(3, dataset->times.empty());
  pairs_->setColumnHidden(4, dataset->titles.isEmpty());
}

}  // namespace asnmf
