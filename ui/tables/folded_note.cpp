#include "ui/tables/folded_note.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"

namespace asnmf {

FoldedNote::FoldedNote(QWidget* parent)
    : QWidget(parent),
      label_(plainLabel()),
      more_(described(new QToolButton, "Whole note", "Show or hide the rest of this note")) {
  label_->setAlignment(Qt::AlignTop);
  more_->setAutoRaise(true);
  more_->setCheckable(true);
  connect(more_, &QToolButton::toggled, this, &FoldedNote::fold);
  layOut(this, inRow({{label_, 1}, {more_, 0, Qt::AlignBottom}}, 2));
}

void FoldedNote::setText(const QString& text) {
  label_->setText(text);
  setVisible(!text.isEmpty());
  fold();
}

void FoldedNote::resizeEvent(QResizeEvent* /*event*/) {
  fold();
}

void FoldedNote::fold() {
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

}  // namespace asnmf
