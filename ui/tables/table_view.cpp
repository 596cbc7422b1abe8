#include "ui/tables/table_view.h"

#include <QAction>
#include <QClipboard>
#include <QEvent>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QScrollBar>
#include <QTableView>
#include <QToolButton>

#include <algorithm>
#include <numeric>
#include <set>

#include "core/base/csv.h"
#include "core/base/file_stem.h"
#include "core/figures/table_columns.h"
#include "core/figures/table_formats.h"
#include "ui/tables/folded_note.h"
#include "ui/tables/table_cell_delegate.h"
#include "ui/tables/table_header.h"
#include "ui/tables/table_model.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"

namespace asnmf {
namespace {

constexpr int kRowsAskedFor = 13;  // Twelve models and a row that compares them.
constexpr int kLeastElidedCharacters = 14;
constexpr int kScrolledCharacters = 28;

// Pasted text reaches a spreadsheet as a file does. It would also take a leading quote for quoting.
QString pastedCell(const QString& text) {
  QString cell = neutraliseFormula(text.simplified());
  return cell.startsWith('"') ? '"' + cell.replace('"', "\"\"") + '"' : cell;
}

QStringList pastedHeadings(const Table& table) {
  QStringList spans;
  QStringList headings;
  for (qsizetype column = 0; column < table.columns.size(); ++column) {
    const ColumnSpan* span = spanOver(table, column);
    spans << (span != nullptr && span->first == column ? pastedCell(span->label) : QString());
    headings << pastedCell(table.columns[column]);
  }
  if (table.spans.empty()) return {headings.join('\t')};
  return {spans.join('\t'), headings.join('\t')};
}

class RowFittingGrid : public QTableView {
 public:
  using QTableView::QTableView;

  QSize sizeHint() const override {
    const int rows = std::clamp(model()->rowCount(), 1, kRowsAskedFor);
    const bool scrolls = horizontalHeader()->length() > viewport()->width();
    return {QTableView::sizeHint().width(),
            horizontalHeader()->sizeHint().height() + rows * verticalHeader()->defaultSectionSize() +
                2 * frameWidth() + (scrolls ? horizontalScrollBar()->sizeHint().height() : 0)};
  }
};

}  // namespace

TableView::TableView(QWidget* parent)
    : QWidget(parent),
      model_(new TableModel(this)),
      title_(plainLabel()),
      export_(new QToolButton(this)),
      grid_(new RowFittingGrid(this)),
      header_(new TableHeader(model_, grid_)),
      stamp_(plainLabel()),
      note_(new FoldedNote(this)) {
  QFont bold;
  bold.setBold(true);
  title_->setFont(bold);
  const QFont small = smallFontOf(this);
  note_->setFont(small);
  QFont warning = small;
  warning.setBold(true);
  stamp_->setFont(warning);

  export_->setText("Export…");
  export_->setFont(small);
  export_->setAutoRaise(true);
  export_->setToolTip("Save this table as CSV, Markdown or LaTeX");
  export_->setAccessibleName("Export table");
  connect(export_, &QToolButton::clicked, this, &TableView::openExportDialog);

  grid_->setHorizontalHeader(header_);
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

  layOut(this, inColumn({inRow({{title_, 1}, export_}), {grid_, 1}, stamp_, note_}, 2));
  setTable({});
}

void TableView::setTable(const Table& table) {
  model_->setTable(table);
  title_->setText(table.title);
  stamp_->setText(table.stamp);
  stamp_->setVisible(!table.stamp.isEmpty());
  note_->setText(noteOf(table));
  export_->setEnabled(!table.rows.empty());
  for (QAction* action : grid_->actions()) action->setEnabled(!table.rows.empty());
  grid_->setAccessibleName(table.title.isEmpty() ? "Table" : table.title);
  fitColumns();
  Q_EMIT header_->geometriesChanged();  // The row of spans may have come or gone.
  header_->viewport()->update();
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
    lines = pastedHeadings(table());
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
  const auto fits = [&](const std::vector<int>& tried) {
    return std::reduce(tried.begin(), tried.end()) <= available;
  };
  const auto fitsWith = [&](bool narrowHeadings) {
    for (int column = 0; column < count; ++column) {
      widths[column] = std::max(view->sizeHintForColumn(column), header_->widthFor(column, narrowHeadings));
    }
    return fits(widths);
  };
  if (!fitsWith(false) && !fitsWith(true)) {
    const auto limited = [&](int limit) {
      std::vector<int> narrower = widths;
      for (int column = 0; column < count; ++column) {
        if (!model_->isNumeric(column)) narrower[column] = std::min(widths[column], limit);
      }
      return narrower;
    };
    const int character = fontMetrics().averageCharWidth();
    int limit = available;
    while (limit >= kLeastElidedCharacters * character && !fits(limited(limit))) --limit;
    // Where the view must scroll anyway, cutting names short gains nothing.
    widths = limited(fits(limited(limit)) ? limit : kScrolledCharacters * character);
  }
  const int spare = std::max(0, available - std::reduce(widths.begin(), widths.end()));
  for (int column = 0; column < count; ++column) {
    const int width = widths[column] + (spare + column) / count;
    model_->setNarrowHeading(column, header_->widthFor(column, false) > width);
    grid_->setColumnWidth(column, width);
  }
  grid_->updateGeometry();
}

}  // namespace asnmf
