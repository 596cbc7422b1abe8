#include "ui/export/table_view.h"

#include <QAction>
#include <QBoxLayout>
#include <QClipboard>
#include <QEvent>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QTableView>
#include <QToolButton>

#include <algorithm>
#include <numeric>
#include <set>

#include "core/report/csv.h"
#include "core/report/file_stem.h"
#include "core/report/table_formats.h"
#include "ui/export/dialogs.h"
#include "ui/export/table_model.h"
#include "ui/widgets/controls.h"

namespace asnmf {
namespace {

constexpr int kHeadingPadding = 14;
constexpr int kLeastElidedCharacters = 14;

// Pasted text reaches a spreadsheet as a file does. It would also take a leading quote for quoting.
QString pastedCell(const QString& text) {
  QString cell = neutraliseFormula(text.simplified());
  return cell.startsWith('"') ? '"' + cell.replace('"', "\"\"") + '"' : cell;
}

}  // namespace

TableView::TableView(QWidget* parent)
    : QWidget(parent),
      model_(new TableModel(this)),
      title_(plainLabel()),
      export_(new QToolButton(this)),
      grid_(new QTableView(this)),
      note_(plainLabel()) {
  QFont bold;
  bold.setBold(true);
  title_->setFont(bold);
  QFont small;
  small.setPointSizeF(QFontInfo(font()).pointSizeF() * 0.9);
  note_->setFont(small);

  export_->setText("Export…");
  export_->setFont(small);
  export_->setAutoRaise(true);
  export_->setToolTip("Save this table as CSV, Markdown or LaTeX");
  export_->setAccessibleName("Export table");
  connect(export_, &QToolButton::clicked, this, &TableView::openExportDialog);

  grid_->setModel(model_);
  grid_->setItemDelegate(new TableCellDelegate(model_));
  grid_->setShowGrid(false);
  grid_->setAlternatingRowColors(true);
  grid_->setTabKeyNavigation(false);
  grid_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  grid_->setSizeAdjustPolicy(QAbstractScrollArea::AdjustToContents);
  grid_->setToolTip("Right-click to copy or export this table");
  grid_->verticalHeader()->hide();
  grid_->verticalHeader()->setMinimumSectionSize(1);
  grid_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
  grid_->horizontalHeader()->setHighlightSections(false);
  grid_->horizontalHeader()->setResizeContentsPrecision(200);
  grid_->horizontalHeader()->setMinimumSectionSize(1);
  grid_->horizontalHeader()->setTextElideMode(Qt::ElideRight);
  grid_->viewport()->installEventFilter(this);
  connect(grid_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [this](const QModelIndex& current) { Q_EMIT currentRowChanged(current.row()); });
  setFocusProxy(grid_);

  grid_->setContextMenuPolicy(Qt::ActionsContextMenu);
  grid_->addAction("Copy", QKeySequence::Copy, this, &TableView::copy)
      ->setShortcutContext(Qt::WidgetShortcut);
  grid_->addAction("Copy as Markdown", this,
                   [this] { QGuiApplication::clipboard()->setText(toMarkdown(table())); });
  grid_->addAction("Copy as LaTeX", this,
                   [this] { QGuiApplication::clipboard()->setText(toLatex(table())); });
  grid_->addAction("Export…", this, &TableView::openExportDialog);

  auto* top = new QHBoxLayout;
  top->addWidget(title_, 1);
  top->addWidget(export_);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(2);
  column->addLayout(top);
  column->addWidget(grid_, 1);
  column->addWidget(note_);
  setTable({});
}

void TableView::setTable(const Table& table) {
  model_->setTable(table);
  title_->setText(table.title);
  note_->setText(printedNote(table));
  note_->setVisible(!note_->text().isEmpty());
  export_->setEnabled(!table.rows.empty());
  for (QAction* action : grid_->actions()) action->setEnabled(!table.rows.empty());
  grid_->setAccessibleName(table.title.isEmpty() ? "Table" : table.title);
  fitColumns();
}

const Table& TableView::table() const {
  return model_->table();
}

void TableView::setCurrentRow(int row) {
  const QModelIndex index = model_->index(row, std::max(0, grid_->currentIndex().column()));
  grid_->selectionModel()->setCurrentIndex(index,
                                           QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  grid_->scrollTo(index);
}

void TableView::copy() const {
  std::set<int> rows;
  std::set<int> columns;
  for (const QModelIndex& index : grid_->selectionModel()->selectedIndexes()) {
    rows.insert(index.row());
    columns.insert(index.column());
  }
  QStringList lines;
  if (rows.empty()) {
    for (int row = 0; row < model_->rowCount(); ++row) rows.insert(row);
    for (int column = 0; column < model_->columnCount(); ++column) columns.insert(column);
    QStringList headings;
    for (const QString& heading : table().columns) headings << pastedCell(heading);
    lines << headings.join('\t');
  }
  for (const int row : rows) {
    QStringList cells;
    for (const int column : columns) cells << pastedCell(cellAt(table(), row, column).text);
    lines << cells.join('\t');
  }
  if (!table().stamp.isEmpty()) lines << pastedCell(table().stamp);
  QGuiApplication::clipboard()->setText(lines.join('\n'));
}

void TableView::openExportDialog() {
  // The table is read on saving, so results that arrive while the dialog is open are included.
  askSavePath(this, "Export table", fileStem(table().name),
              {"CSV (*.csv)", "Markdown (*.md)", "LaTeX (*.tex)"},
              [this](const QString& path) { writeTable(table(), path); });
}

bool TableView::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::Resize) fitColumns();
  return QWidget::eventFilter(watched, event);
}

// Every column gets what its content needs and an equal share of what is left. When the view is too narrow,
// headings take two lines, and then the longest text is elided. Numbers never are: the view scrolls instead.
void TableView::fitColumns() {
  const int count = model_->columnCount();
  const int available = grid_->viewport()->width();
  const QAbstractItemView* view = grid_;  // QTableView hides sizeHintForColumn.
  std::vector<int> widths(count);
  const auto headingWidth = [&](int column, bool narrow) {
    return fontMetrics().size(0, model_->heading(column, narrow)).width() + kHeadingPadding;
  };
  const auto fitsWith = [&](bool narrowHeadings) {
    for (int column = 0; column < count; ++column) {
      widths[column] = std::max(view->sizeHintForColumn(column), headingWidth(column, narrowHeadings));
    }
    return std::reduce(widths.begin(), widths.end()) <= available;
  };
  if (!fitsWith(false) && !fitsWith(true)) {
    const int least = kLeastElidedCharacters * fontMetrics().averageCharWidth();
    for (int limit = available; std::reduce(widths.begin(), widths.end()) > available && limit >= least;
         --limit) {
      for (int column = 0; column < count; ++column) {
        if (!model_->isNumeric(column)) widths[column] = std::min(widths[column], limit);
      }
    }
  }
  const int spare = std::max(0, available - std::reduce(widths.begin(), widths.end()));
  for (int column = 0; column < count; ++column) {
    const int width = widths[column] + (spare + column) / count;
    model_->setNarrowHeading(column, headingWidth(column, false) > width);
    grid_->setColumnWidth(column, width);
  }
}

}  // namespace asnmf
