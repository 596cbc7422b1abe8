#include "ui/widgets/seen_offer.h"

#include <algorithm>

#include "core/report/data/dataset_summary.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/refresher.h"

namespace asnmf {
namespace {

bool canTestOnSeen(const Workspace& workspace) {
  return std::ranges::all_of(workspace.datasets(), [&](const DatasetPtr& dataset) {
    return dataset && isSplittableByTime(*dataset, workspace.study().task);
  });
}

class SeenOffer : public QWidget {
 public:
  explicit SeenOffer(Workspace& workspace) : workspace_(workspace) {
    sentence_->setObjectName("repeats");
    QPushButton* allow = actionButton(
        "Allow seen items",
        "Lets a list hold what its user already has. The comparison follows, on a split by time.",
        [&workspace] { setSeen(workspace, Seen::Allowed); });
    card_ = cardOf(inRow({{sentence_, 1}, allow}, kPad));
    card_->layout()->setContentsMargins(kPad, kGap, kPad, kGap);
    layOut(this, inRow({card_}));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    connect(&workspace, &Workspace::datasetChanged, this, [this] { repeats_.reset(); });
    (new Refresher(this, [this] { refresh(); }))->follow(workspace);
  }

 private:
  void refresh() {
    const Study& study = workspace_.study();
    const bool applies =
        workspace_.dataset() && study.seen == Seen::Excluded && infoOf(study.task).ranksItems;
    if (applies && !repeats_) {
      repeats_ = repeatsSentence(*workspace_.dataset());
      sentence_->setText(
          *repeats_ + " Lists leave such items out." +
          (canTestOnSeen(workspace_) ? "" : " Without times, the comparison cannot test on them."));
    }
    card_->setVisible(applies && !repeats_->isEmpty());
  }

  Workspace& workspace_;
  std::optional<QString> repeats_;  // Counted once for each dataset.
  QLabel* sentence_ = plainLabel();
  QWidget* card_ = nullptr;
};

}  // namespace

void setSeen(Workspace& workspace, Seen seen) {
  workspace.editStudy([&](Study& study) {
    study.seen = seen;
    if (study.seenInSplit() != seen && canTestOnSeen(workspace)) study.split = SplitKind::Time;
  });
}

QWidget* makeSeenOffer(Workspace& workspace) {
  return new SeenOffer(workspace);
}

}  // namespace asnmf
