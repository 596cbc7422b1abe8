#include "ui/explore/list_view.h"

#include "ui/widgets/controls.h"

namespace asnmf {

ListView::ListView()
    : table_(new TableView),
      reason_(described(plainLabel(), "Reason",
                        "The largest parts of the selected score, each with its factor's top items.")) {
  reason_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  reason_->setAlignment(Qt::AlignTop);
  // Room for two lines, so that the table holds still as the selection moves.
  reason_->setMinimumHeight(2 * fontMetrics().lineSpacing() + 2);
  layOut(this, inColumn({{table_, 1}, reason_}, 3));
  connect(table_, &TableView::currentRowChanged, this, &ListView::showReason);
}

void ListView::setList(const ExplainedList& list) {
  reasons_ = list.reasons;
  table_->setTable(list.table);
  reason_->setVisible(!reasons_.isEmpty());
  if (!reasons_.isEmpty()) table_->setCurrentRow(0);
  showReason(0);
}

void ListView::showReason(int row) {
  reason_->setText(reasons_.value(row));
}

}  // namespace asnmf
