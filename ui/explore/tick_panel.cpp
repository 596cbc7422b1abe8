#include "ui/explore/tick_panel.h"

#include <QDoubleSpinBox>
#include <QHeaderView>
#include <QKeyEvent>

#include "core/base/text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"

namespace asnmf {
namespace {

void styleAsList(QTableView& view, int rowPadding) {
  view.setShowGrid(false);
  view.setWordWrap(false);
  view.setAlternatingRowColors(true);
  view.setTabKeyNavigation(false);
  view.setEditTriggers(QAbstractItemView::NoEditTriggers);
  view.setSelectionBehavior(QAbstractItemView::SelectRows);
  view.setSelectionMode(QAbstractItemView::SingleSelection);
  view.verticalHeader()->hide();
  view.verticalHeader()->setMinimumSectionSize(1);
  view.verticalHeader()->setDefaultSectionSize(view.fontMetrics().height() + rowPadding);
  view.horizontalHeader()->setHighlightSections(false);
  view.horizontalHeader()->setSectionsClickable(false);
  view.horizontalHeader()->setDefaultSectionSize(view.fontMetrics().horizontalAdvance("0,000,000"));
  view.horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
}

}  // namespace

TickPanel::TickPanel(IdKind kind, Ticks ticks)
    : kind_(kind),
      ticks_(ticks),
      matches_(new IdListModel(kind, &known_, this)),
      search_(described(new QLineEdit, "Search",
                        "Words of a title, or part of an id. Enter ticks the first match.")),
      found_(described(new QTableView, "Matches", "Click one, or press Space, to tick it.")),
      count_(headingLabel({})),
      clear_(linkButton("Untick all", "Starts again with nothing ticked.", [this] { untickAll(); })),
      ticked_(described(new QTableWidget(0, 2), "Ticked", "Click a name, or press Space, to untick it.")) {
  search_->setClearButtonEnabled(true);
  search_->installEventFilter(this);
  found_->setModel(matches_);
  styleAsList(*found_, kTight);
  styleAsList(*ticked_, kGap + kTight);
  ticked_->setHorizontalHeaderLabels({kind == IdKind::User ? "User" : "Item", "Rating"});
  ticked_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  found_->installEventFilter(this);
  ticked_->installEventFilter(this);

  setFocusProxy(search_);
  showRatings(false);
  layOut(this, inColumn({search_, {found_, 3}, inRow({{count_, 1}, clear_}), {ticked_, 2}}, kGap));

  connect(search_, &QLineEdit::textChanged, matches_, &IdListModel::search);
  connect(search_, &QLineEdit::returnPressed, this, [this] {
    if (matches_->rowCount() == 0 || search_->text().trimmed().isEmpty()) return;
    if (!known_.contains(matches_->at(0))) toggle(matches_->at(0));
    search_->selectAll();
  });
  connect(found_, &QTableView::clicked, this,
          [this](const QModelIndex& index) { toggle(matches_->at(index.row())); });
  connect(ticked_, &QTableView::clicked, this, [this](const QModelIndex& index) {
    if (index.column() == 0) toggle(tickedAt(index.row()));
  });
}

void TickPanel::setDataset(const DatasetPtr& dataset) {
  dataset_ = dataset;
  matches_->setDataset(dataset);
  untickAll();
  if (!dataset) return;
  scale_ = RatingScale::of(*dataset);
  search_->clear();
  search_->setPlaceholderText(hasTitles(*dataset, kind_) ? "Search titles and ids"
                              : kind_ == IdKind::User    ? "Search user ids"
                                                         : "Search item ids");
  if (ticks_ == Ticks::One) toggle(matches_->at(0));
}

void TickPanel::showRatings(bool shown) {
  ticked_->setColumnHidden(1, !shown);
  ticked_->horizontalHeader()->setVisible(shown);
}

bool TickPanel::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() != QEvent::KeyPress) return false;
  const int key = static_cast<QKeyEvent*>(event)->key();
  if (watched == search_) {
    if (key != Qt::Key_Down) return false;
    found_->setFocus();
    found_->selectRow(0);
    return true;
  }
  const int row = static_cast<QTableView*>(watched)->currentIndex().row();
  if (key != Qt::Key_Space || row < 0) return false;
  toggle(watched == found_ ? matches_->at(row) : tickedAt(row));
  return true;
}

Index TickPanel::tickedAt(int row) const {
  return ticked_->item(row, 0)->data(Qt::UserRole).toInt();
}

void TickPanel::toggle(Index id) {
  if (ticks_ == Ticks::One) {
    known_ = {{id, scale_.highest}};
  } else if (known_.erase(id) == 0) {
    known_[id] = scale_.highest;
    addRow(id);
  } else {
    int row = 0;
    while (tickedAt(row) != id) ++row;
    ticked_->removeRow(row);
  }
  announce();
}

void TickPanel::addRow(Index id) {
  const QString label = idLabel(*dataset_, kind_, id);
  auto* name = new QTableWidgetItem(label);
  name->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable);
  name->setCheckState(Qt::Checked);
  name->setData(Qt::UserRole, id);
  name->setToolTip(plainToolTip(nounOf(kind_) + ' ' + quotedId(*dataset_, kind_, id)));
  auto* rating = described(new QDoubleSpinBox, "Rating of " + label,
                           QString("From %1 to %2.").arg(scale_.lowest).arg(scale_.highest));
  rating->setDecimals(scale_.whole ? 0 : 2);
  rating->setSingleStep(scale_.whole ? 1 : 0.5);
  rating->setRange(scale_.lowest, scale_.highest);
  rating->setValue(known_[id]);
  connect(rating, &QDoubleSpinBox::valueChanged, this, [this, id](double value) {
    if (!known_.contains(id)) return;
    known_[id] = static_cast<float>(value);
    announce();
  });
  const int row = ticked_->rowCount();
  ticked_->insertRow(row);
  ticked_->setItem(row, 0, name);
  ticked_->setCellWidget(row, 1, rating);
  ticked_->scrollToBottom();
}

void TickPanel::untickAll() {
  known_.clear();
  ticked_->setRowCount(0);
  announce();
}

void TickPanel::announce() {
  count_->setText(formatCount(std::ssize(known_), nounOf(kind_)) + " ticked");
  for (QWidget* part : QWidgetList{count_, clear_, ticked_})
    part->setVisible(ticks_ == Ticks::Many && !known_.empty());
  found_->viewport()->update();
  Q_EMIT changed();
}

}  // namespace asnmf
