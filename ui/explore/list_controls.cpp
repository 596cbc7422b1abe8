#include <QCheckBox>
#include <QSpinBox>

#include "core/base/text.h"
#include "core/explore/id_lookup.h"
#include "ui/explore/pages.h"
#include "ui/explore/tick_panel.h"
#include "ui/widgets/popover.h"
#include "ui/widgets/seen_offer.h"

namespace asnmf {
namespace {

// How long the lists are, and what they leave out.
class ListControls : public QWidget {
 public:
  ListControls(Workspace& workspace, ListOptions& options, std::function<void()> changed)
      : workspace_(workspace), options_(options), changed_(std::move(changed)) {
    QSpinBox* length = numberBox("List length", "How many items a list holds.", 1, options.length);
    layOut(this, inRow({labelFor("T&op", length), length, leaveOut_}, kGap));
    connect(&workspace, &Workspace::changed, this, &ListControls::findExcluded);
    findExcluded();
  }

 private:
  QSpinBox* numberBox(const QString& name, const QString& help, int lowest, int& value) {
    auto* box = described(new QSpinBox, name, help);
    box->setRange(lowest, kLongestList);
    box->setValue(value);
    box->setKeyboardTracking(false);
    connect(box, &QSpinBox::valueChanged, this, [this, &value](int chosen) {
      value = chosen;
      changed_();
    });
    return box;
  }

  void findExcluded() {
    const DatasetPtr dataset = workspace_.dataset();
    const std::set<Index> before = std::exchange(
        options_.excluded, dataset ? excludedItems(workspace_.document(), *dataset) : std::set<Index>());
    leaveOut_->setEnabled(dataset != nullptr);
    leaveOut_->setText(options_.excluded.empty()
                           ? "Leave out items…"
                           : formatCount(std::ssize(options_.excluded), "item") + " left out…");
    if (options_.excluded != before) changed_();
  }

  void openPanel() {
    auto* seen =
        described(new QCheckBox("Leave out what the user already has"), "Leave out seen items",
                  "Untick it where people buy or play the same things again. The comparison follows.");
    seen->setChecked(workspace_.study().seen == Seen::Excluded);
    connect(seen, &QCheckBox::toggled, this,
            [this](bool excludes) { setSeen(workspace_, excludes ? Seen::Excluded : Seen::Allowed); });
    QSpinBox* minimum =
        numberBox("Minimum users",
                  "Lists only items that this many users have in the training data. Auto means 1 for "
                  "ranking. For ratings, Auto leaves out the rarest items, up to 1% of all ratings.",
                  0, options_.minimumCount);
    minimum->setSpecialValueText("Auto");

    auto* ticks = new TickPanel(IdKind::Item);
    ticks->setFixedHeight(22 * fontMetrics().height());
    ticks->setDataset(workspace_.dataset());
    for (const Index item : options_.excluded) ticks->toggle(item);
    connect(ticks, &TickPanel::changed, this, [this, ticks, dataset = workspace_.dataset()] {
      QStringList ids;
      for (const auto& ticked : ticks->known()) ids.append(dataset->items.text(ticked.first));
      workspace_.editView([&](View& view) { view.excludedItems[workspace_.results().facts.ownName] = ids; });
    });
    QWidget* panel =
        paneOf(inColumn({headingLabel("Never list these items"),
                         {ticks, 1},
                         seen,
                         inRow({labelFor("Leave out items with fewer users than", minimum), minimum, Gap{}})},
                        kGap));
    panel->setMinimumWidth(60 * fontMetrics().averageCharWidth());
    showPopover(leaveOut_, panel);
    ticks->setFocus();
  }

  Workspace& workspace_;
  ListOptions& options_;
  std::function<void()> changed_;
  QPushButton* leaveOut_ = actionButton("Leave out items…", "Choose what no list may hold, such as postage.",
                                        [this] { openPanel(); });
};

}  // namespace

QWidget* makeListControls(Workspace& workspace, ListOptions& options, const std::function<void()>& changed) {
  return new ListControls(workspace, options, changed);
}

}  // namespace asnmf
