#include "ui/tables/table_view.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>

#include <algorithm>
#include <set>

#include "core/base/csv.h"
#include "core/figures/table_columns.h"
#include "core/figures/table_formats.h"
#include "ui/tables/table_grid.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"

namespace asnmf {
namespace {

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

}  // namespace

// Plain text of which two lines show, with a button for the rest when there is more. Hidden while empty.
class TableView::FoldedNote : public QWidget {
 public:
  FoldedNote() {
    label_->setAlignment(Qt::AlignTop);
    more_->setCheckable(true);
    connect(more_, &QPushButton::toggled, this, &FoldedNote::fold);
    layOut(this, inRow({{label_, 1}, {more_, 0, Qt::AlignBottom}}, kTight));
  }

  void setText(const QString& text) {
    label_->setText(text);
    setVisible(!text.isEmpty());
    fold();
  }

 protected:
  void resizeEvent(QResizeEvent* /*event*/) override { fold(); }

 private:
  void fold() {
    const QFontMetrics metrics = label_->fontMetrics();
    const int twoLines = metrics.size(0, "1\n2").height();
    const bool hasMore =
        metrics.boundingRect(0, 0, width(), 0, Qt::TextWordWrap, label_->text()).height() > twoLines;
    const bool folded = hasMore && !more_->isChecked();
    more_->setVisible(hasMore);
    more_->setText(folded ? "More" : "Less");
    label_->setMaximumHeight(hasMore && !folded ? QWIDGETSIZE_MAX : twoLines);
    label_->setToolTip(folded ? plainToolTip(label_->text()) : QString());
  }

  QLabel* label_ = noteLabel();
  QPushButton* more_ = linkButton("Whole note", "Show or hide the rest of this note", [] {});
};

TableView::TableView(QWidget* parent)
    : QWidget(parent),
      title_(headingLabel({})),
      grid_(new TableGrid),
      stamp_(headingLabel({})),
      note_(new FoldedNote) {
  note_->setFont(fontOf(TextSize::Small));
  connect(grid_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [this](const QModelIndex& current) { Q_EMIT currentRowChanged(current.row()); });
  setFocusProxy(grid_);

  grid_->setContextMenuPolicy(Qt::ActionsContextMenu);
  grid_->addAction("Copy", QKeySequence::Copy, this, &TableView::copy)
      ->setShortcutContext(Qt::WidgetShortcut);

  layOut(this, inColumn({title_, {grid_, 1}, stamp_, note_}, kTight));
  setTable({});
}

void TableView::setTable(const Table& table) {
  grid_->setTable(table);
  title_->setText(table.title);
  title_->setVisible(!table.title.isEmpty());
  stamp_->setText(table.stamp);
  stamp_->setVisible(!table.stamp.isEmpty());
  note_->setText(noteOf(table));
  grid_->actions().front()->setEnabled(!table.rows.empty());
  grid_->setAccessibleName(table.title.isEmpty() ? "Table" : table.title);
}

const Table& TableView::table() const {
  return grid_->table();
}

void TableView::setCurrentRow(int row) {
  const QModelIndex index = grid_->model()->index(row, std::max(0, grid_->currentIndex().column()));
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
    for (int row = 0; row < std::ssize(table().rows); ++row) rows.insert(row);
    for (int column = 0; column < table().columns.size(); ++column) columns.insert(column);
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

}  // namespace asnmf
