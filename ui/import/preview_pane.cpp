#include "ui/import/preview_pane.h"

#include <QActionGroup>
#include <QFontDatabase>
#include <QHeaderView>
#include <QMenu>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QStackedWidget>
#include <QTabBar>
#include <QTableWidget>

#include "core/io/sources/column_uses.h"
#include "core/report/data/dataset_summary.h"
#include "ui/widgets/controls.h"

namespace asnmf {
namespace {

enum PreviewPage { TablePage, TextPage, PairsPage };

void showUseOn(QPushButton* chooser, ColumnUse use, Layout layout) {
  const bool standsOut = use != ColumnUse::None && use != ColumnUse::Cells;
  QPalette palette = chooser->palette();
  palette.setBrush(QPalette::ButtonText, standsOut ? palette.link() : palette.placeholderText());
  chooser->setPalette(palette);
  chooser->setFont(fontOf(TextSize::Body, standsOut ? QFont::Bold : QFont::Normal));
  chooser->setText(labelOfUse(use, layout));
}

QTableWidget* makeGrid(QHeaderView* header) {
  auto* grid = new QTableWidget;
  grid->setEditTriggers(QAbstractItemView::NoEditTriggers);
  grid->setTabKeyNavigation(false);
  grid->setWordWrap(false);
  grid->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  grid->setShowGrid(false);
  grid->setAlternatingRowColors(true);
  grid->setCornerButtonEnabled(false);
  grid->setHorizontalHeader(header);
  header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignBottom);
  header->setMaximumSectionSize(30 * grid->fontMetrics().averageCharWidth());
  header->setResizeContentsPrecision(20);
  grid->verticalHeader()->setFont(fontOf(TextSize::Small));
  grid->verticalHeader()->setMinimumWidth(2 * kPad + kGap);
  grid->verticalHeader()->setHighlightSections(false);
  grid->verticalHeader()->setDefaultSectionSize(grid->fontMetrics().height() + kGap);
  return grid;
}

void fillGrid(QTableWidget* grid, const QStringList& columns, const std::vector<QStringList>& rows) {
  grid->clear();
  grid->setColumnCount(static_cast<int>(columns.size()));
  grid->setRowCount(static_cast<int>(rows.size()));
  grid->setHorizontalHeaderLabels(columns);
  for (int row = 0; row < grid->rowCount(); ++row) {
    for (int column = 0; column < rows[row].size(); ++column)
      grid->setItem(row, column, new QTableWidgetItem(QString(rows[row][column]).replace('\n', u'↵')));
  }
  grid->resizeColumnsToContents();
  for (int column = 0; column < grid->columnCount(); ++column)
    grid->setColumnWidth(column, grid->columnWidth(column) + kGap);
}

}  // namespace

// The columns' names, each below its chooser.
class PreviewPane::RoleHeader : public QHeaderView {
 public:
  RoleHeader() : QHeaderView(Qt::Horizontal) {
    connect(this, &QHeaderView::sectionResized, this, &RoleHeader::placeChoosers);
  }

  void placeChoosers() {
    for (int column = 0; column < choosers.size(); ++column) {
      choosers[column]->setVisible(column < count());
      choosers[column]->setGeometry(sectionViewportPosition(column), kGap, sectionSize(column) - kTight,
                                    choosers[column]->sizeHint().height());
    }
  }

  // They are kept from one reading to the next, and so is the focus.
  QList<QPushButton*> choosers;

 protected:
  QSize sectionSizeFromContents(int column) const override {
    const QSize name = QHeaderView::sectionSizeFromContents(column);
    const QSize chooser = column < choosers.size() ? choosers[column]->sizeHint() : QSize(0, 0);
    return {std::max(name.width(), chooser.width()), kGap + chooser.height() + kTight + name.height()};
  }

  // Tab may lead to a chooser that is scrolled out of sight.
  bool eventFilter(QObject* watched, QEvent* event) override {
    const auto column = static_cast<int>(choosers.indexOf(watched));
    auto* table = static_cast<QTableView*>(parentWidget());
    if (column >= 0 && event->type() == QEvent::FocusIn)
      table->scrollTo(model()->index(std::max(0, table->rowAt(0)), column));
    return QHeaderView::eventFilter(watched, event);
  }
};

PreviewPane::PreviewPane()
    : bar_(pageBar("Stages of reading")),
      pages_(new QStackedWidget),
      raw_(new QPlainTextEdit),
      header_(new RoleHeader),
      table_(makeGrid(header_)),
      pairs_(makeGrid(new QHeaderView(Qt::Horizontal))) {
  raw_->setReadOnly(true);
  raw_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  raw_->setLineWrapMode(QPlainTextEdit::NoWrap);
  raw_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  pairs_->verticalHeader()->hide();
  addPage("Your table", "table", "The first rows with their line numbers, and the role of each column",
          table_);
  addPage("Raw text", "raw-text", "The first lines of the file", raw_);
  addPage("Resulting pairs", "pairs",
          "The first pairs in the order of their ids, after merging and filtering", pairs_);
  pages_->setMinimumHeight(7 * fontMetrics().height());
  layOut(this, inColumn({bar_, {pages_, 1}}, kTight));
  connect(bar_, &QTabBar::currentChanged, pages_, &QStackedWidget::setCurrentIndex);
  connect(table_->horizontalScrollBar(), &QScrollBar::valueChanged, header_, &RoleHeader::placeChoosers);
}

void PreviewPane::addPage(const QString& title, const QString& name, const QString& help, QWidget* view) {
  view->setObjectName(name);
  view->setAccessibleName(title);
  bar_->setTabToolTip(bar_->addTab(title), help);
  pages_->addWidget(view);
}

QWidget* PreviewPane::chooserFor(int column) {
  if (column < header_->choosers.size()) return header_->choosers[column];
  // The arrow keys of a combo box would take each role in passing from the column that has it.
  QPushButton* chooser = menuButton({}, {}, [this, column](QMenu& menu) {
    auto* group = new QActionGroup(&menu);
    for (const ColumnUse use : usesOffered(preview_)) {
      const QString label = labelOfUse(use, preview_.settled.layout);
      QAction* action = menu.addAction(use == ColumnUse::Value ? label + " (rating or count)" : label, this,
                                       [this, column, use] { Q_EMIT useChosen(column, use); });
      group->addAction(action)->setCheckable(true);
      action->setChecked(use == preview_.uses[column]);
    }
  });
  chooser->setAutoDefault(false);
  chooser->setParent(header_->viewport());
  chooser->installEventFilter(header_);
  setTabOrder(column == 0 ? static_cast<QWidget*>(bar_) : header_->choosers.last(), chooser);
  header_->choosers << chooser;
  return chooser;
}

void PreviewPane::showPreview(const ImportPreview& preview) {
  const bool hadTable = !std::exchange(preview_, preview).columns.isEmpty();
  if (raw_->toPlainText() != preview.rawText) raw_->setPlainText(preview.rawText);
  QStringList headings;
  for (int column = 0; column < preview.columns.size(); ++column) {
    const QString name = preview.columns[column].simplified();
    headings << (name.isEmpty() ? QString("Column %1").arg(column + 1) : name);
    describeWidget(chooserFor(column), "Role of " + headings.last(), "Choose what this column holds");
    showUseOn(header_->choosers[column], preview.uses[column], preview.settled.layout);
  }
  fillGrid(table_, headings, preview.rows);
  table_->setVerticalHeaderLabels(preview.lineNumbers);
  header_->placeChoosers();
  for (int row = 0; row < table_->rowCount(); ++row) {
    table_->verticalHeaderItem(row)->setForeground(palette().placeholderText());
    for (int column = 0; column < preview.rows[row].size(); ++column) {
      if (preview.uses[column] == ColumnUse::None)
        table_->item(row, column)->setForeground(palette().placeholderText());
    }
  }

  const bool hasTable = !headings.isEmpty();
  const bool hasText = !preview.rawText.isEmpty();
  bar_->setTabEnabled(TablePage, hasTable || !hasText);
  bar_->setTabEnabled(TextPage, hasText);
  bar_->setTabEnabled(PairsPage, hasTable);
  if (!hasTable || !hadTable) bar_->setCurrentIndex(hasTable || !hasText ? TablePage : TextPage);
  header_->setVisible(hasTable);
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
