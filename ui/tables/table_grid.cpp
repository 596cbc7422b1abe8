#include "ui/tables/table_grid.h"

#include <QApplication>
#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/text.h"
#include "core/figures/table_columns.h"
#include "core/figures/table_formats.h"
#include "ui/theme/theme.h"
#include "ui/widgets/dialogs.h"

namespace asnmf {
namespace {

constexpr int kCellInset = 6;           // Between a column's edge and its text.
constexpr int kHeadingMargin = kTight;  // Above and below.
constexpr int kRowsAskedFor = 13;       // Twelve models and a row that compares them.
constexpr int kLeastElidedCharacters = 24;
constexpr int kScrolledCharacters = 28;

QFont cellFont(QFont font, const TableCell& cell) {
  font.setBold(cell.bold);
  font.setItalic(cell.stale);
  font.setUnderline(cell.underlined);
  return font;
}

QString cellToolTip(const TableCell& cell) {
  QString text = cell.number ? formatNumber(*cell.number, 6) : cell.text;
  if (cell.number && !cell.margin && *cell.number == std::round(*cell.number)) text = cell.text;
  if (cell.margin) text += " ± " + formatNumber(*cell.margin) + " (95% interval)";
  return plainToolTip(cell.stale ? text + "\nOut of date" : text);
}

}  // namespace

// The table as Qt's views and screen readers ask for it.
class TableGrid::Cells : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  void setTable(const Table& table) {
    const bool reshaped = table.columns.size() != columnCount() || std::ssize(table.rows) != rowCount();
    if (reshaped) beginResetModel();
    table_ = table;
    numeric_.clear();
    longestMarks_.clear();
    for (int column = 0; column < columnCount(); ++column) {
      numeric_.push_back(isNumericColumn(table_, column));
      longestMarks_ << asnmf::longestMark(table_, column);
    }
    if (reshaped) return endResetModel();
    if (columnCount() > 0) Q_EMIT headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
    if (hasIndex(0, 0)) Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
  }

  const Table& table() const { return table_; }
  bool isNumeric(int column) const { return numeric_[column]; }
  Qt::Alignment sideOf(int column) const { return isNumeric(column) ? Qt::AlignRight : Qt::AlignLeft; }
  // The longest mark in a column, for which all of its cells leave room.
  const QString& longestMark(int column) const { return longestMarks_[column]; }

  int rowCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : static_cast<int>(table_.rows.size());
  }

  int columnCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : static_cast<int>(table_.columns.size());
  }

  QVariant data(const QModelIndex& index, int role) const override {
    if (!index.isValid()) return {};
    const TableCell& cell = cellAt(table_, index.row(), index.column());
    if (role == Qt::DisplayRole) return QString(cell.text + cell.mark);
    if (role == Qt::ToolTipRole) return cellToolTip(cell);
    return {};
  }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) return {};
    if (role == Qt::DisplayRole) return table_.columns[section];
    if (role == Qt::ToolTipRole) return plainToolTip(fullHeading(table_, section));
    if (role == Qt::AccessibleTextRole) return fullHeading(table_, section);
    return {};
  }

 private:
  Table table_;
  std::vector<bool> numeric_;
  QStringList longestMarks_;
};

// Marks beside aligned digits, stale cells dimmed, rules between groups.
class TableGrid::CellDelegate : public QStyledItemDelegate {
 public:
  explicit CellDelegate(Cells* model) : QStyledItemDelegate(model), model_(model) {}

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const TableCell& cell = cellAt(model_->table(), index.row(), index.column());
    QApplication::style()->drawControl(QStyle::CE_ItemViewItem, &option, painter, option.widget);
    painter->save();
    if (hasRuleAbove(model_->table(), index.row())) {
      painter->setPen(option.palette.color(QPalette::Mid));
      painter->drawLine(option.rect.topLeft(), option.rect.topRight());
    }
    QColor colour = option.palette.color(QPalette::Text);
    if (cell.stale) colour.setAlphaF(0.5F);
    painter->setPen(colour);
    painter->setFont(cellFont(option.font, cell));

    const int markWidth = option.fontMetrics.horizontalAdvance(model_->longestMark(index.column()));
    const QRect area = option.rect.adjusted(kCellInset, 0, -kCellInset - markWidth, 0);
    const QString text =
        painter->fontMetrics().elidedText(cell.text.simplified(), Qt::ElideRight, area.width());
    QRect used;
    painter->drawText(area, Qt::AlignVCenter | model_->sideOf(index.column()), text, &used);
    QFont markFont = option.font;
    markFont.setPixelSize(QFontInfo(option.font).pixelSize() * 5 / 6);
    painter->setFont(markFont);
    painter->drawText(used.right() + 2, used.top() + painter->fontMetrics().ascent() - 1, cell.mark);
    painter->restore();
  }

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const TableCell& cell = cellAt(model_->table(), index.row(), index.column());
    const int width = QFontMetrics(cellFont(option.font, cell)).horizontalAdvance(cell.text) +
                      option.fontMetrics.horizontalAdvance(model_->longestMark(index.column()));
    return {width + 2 * kCellInset + 2, option.fontMetrics.height()};
  }

 private:
  const Cells* model_;
};

// The headings, aligned with their cells' text, below a row for the table's spans if it has any.
class TableGrid::Header : public QHeaderView {
 public:
  explicit Header(const Cells* model) : QHeaderView(Qt::Horizontal), model_(model) {
    setSectionsClickable(true);
    setResizeContentsPrecision(200);
    setMinimumSectionSize(1);
  }

  // What a column needs for its heading, and for its share of its span's label.
  int widthFor(int column, bool narrow) const {
    int width = fontMetrics().size(0, heading(column, narrow)).width() + markRoom(column);
    if (const ColumnSpan* span = spanOver(model_->table(), column))
      width = std::max(width, fontMetrics().horizontalAdvance(span->label) / span->count);
    return width + 2 * kCellInset + 2;
  }

  QSize sizeHint() const override {
    int tallest = fontMetrics().height();
    for (int column = 0; column < model_->columnCount(); ++column)
      tallest = std::max(tallest, fontMetrics().size(0, shownHeading(column)).height());
    return {length(), spanRowHeight() + tallest + 2 * kHeadingMargin + 1};
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(viewport());
    const QRect all = viewport()->rect();
    const QColor ink = palette().color(QPalette::PlaceholderText);
    const QColor rule = palette().color(QPalette::Mid);
    painter.fillRect(all, palette().base());
    painter.fillRect(all.left(), all.bottom(), all.width(), 1, rule);
    painter.setPen(ink);
    const auto draw = [&](const QRect& box, int alignment, const QString& text) {
      QStringList lines = text.split('\n');
      for (QString& line : lines) line = fontMetrics().elidedText(line, Qt::ElideRight, box.width());
      painter.drawText(box, alignment, lines.join('\n'));
    };
    const int top = spanRowHeight();
    for (int column = 0; column < std::min(count(), model_->columnCount()); ++column) {
      const QRect box(sectionViewportPosition(column), top, sectionSize(column), all.height() - top);
      draw(box.adjusted(kCellInset, 0, -kCellInset - markRoom(column), -kHeadingMargin - 1),
           Qt::AlignBottom | model_->sideOf(column), shownHeading(column));
    }
    for (const ColumnSpan& span : model_->table().spans) {
      const int last = std::min(span.first + span.count, count()) - 1;
      if (span.label.isEmpty() || span.first < 0 || last < span.first) continue;
      const int left = sectionViewportPosition(span.first) + kCellInset;
      const QRect box(left, 0, sectionViewportPosition(last) + sectionSize(last) - kCellInset - left, top);
      draw(box & all, span.count > 1 ? Qt::AlignCenter : Qt::AlignVCenter | model_->sideOf(span.first),
           span.label.simplified());  // It stays in sight while its columns scroll.
      painter.fillRect(box.left(), box.bottom(), box.width(), 1, rule);
    }
  }

 private:
  // A narrow one is broken at the space nearest its middle.
  QString heading(int column, bool narrow) const {
    QString text = model_->table().columns[column].simplified();
    for (qsizetype away = 0; narrow && away < text.size() / 2; ++away) {
      for (const qsizetype at : {text.size() / 2 - away, text.size() / 2 + away}) {
        if (text[at] == ' ') return text.replace(at, 1, '\n');
      }
    }
    return text;
  }

  QString shownHeading(int column) const {
    return heading(column, widthFor(column, false) > sectionSize(column));
  }
  int spanRowHeight() const {
    return model_->table().spans.empty() ? 0 : fontMetrics().height() + 2 * kHeadingMargin;
  }
  int markRoom(int column) const { return fontMetrics().horizontalAdvance(model_->longestMark(column)); }

  const Cells* model_;
};

TableGrid::TableGrid() : model_(new Cells(this)), header_(new Header(model_)) {
  setHorizontalHeader(header_);
  setModel(model_);
  setItemDelegate(new CellDelegate(model_));
  setShowGrid(false);
  setFrameShape(QFrame::NoFrame);
  setAlternatingRowColors(true);
  setTabKeyNavigation(false);
  setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  setSizeAdjustPolicy(QAbstractScrollArea::AdjustToContents);
  verticalHeader()->hide();
  verticalHeader()->setMinimumSectionSize(1);
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + kGap);
}

const Table& TableGrid::table() const {
  return model_->table();
}

void TableGrid::setTable(const Table& table) {
  model_->setTable(table);
  fitColumns();
  updateGeometries();  // The row of spans may have come or gone.
  header_->viewport()->update();
}

QSize TableGrid::sizeHint() const {
  const int rows = std::clamp(model()->rowCount(), 1, kRowsAskedFor);
  const bool scrolls = horizontalHeader()->length() > viewport()->width();
  return {QTableView::sizeHint().width(),
          horizontalHeader()->sizeHint().height() + rows * verticalHeader()->defaultSectionSize() +
              2 * frameWidth() + (scrolls ? horizontalScrollBar()->sizeHint().height() : 0)};
}

void TableGrid::resizeEvent(QResizeEvent* event) {
  fitColumns();
  QTableView::resizeEvent(event);
}

// Every column gets what its content needs and an equal share of what is left. When the view is too narrow,
// headings take two lines, and then the longest text is elided. Numbers never are: the view scrolls instead.
void TableGrid::fitColumns() {
  const int count = model_->columnCount();
  const int available = viewport()->width();
  std::vector<int> widths(count);
  const auto fits = [&](const std::vector<int>& tried) {
    return std::reduce(tried.begin(), tried.end()) <= available;
  };
  const auto fitsWith = [&](bool narrowHeadings) {
    for (int column = 0; column < count; ++column) {
      widths[column] = std::max(sizeHintForColumn(column), header_->widthFor(column, narrowHeadings));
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
  for (int column = 0; column < count; ++column)
    setColumnWidth(column, widths[column] + (spare + column) / count);
  updateGeometry();
}

}  // namespace asnmf
