#include "ui/explore/explore_tab.h"

#include <QStackedWidget>
#include <QTabBar>

#include "ui/explore/pages.h"
#include "ui/widgets/how_to_read.h"

namespace asnmf {
namespace {

// The last page shows one of the parts from here on.
constexpr int kInsidePage = 2;

class ExploreTab : public QWidget {
 public:
  explicit ExploreTab(Workspace& workspace)
      : parts_{makeUserPage(workspace, options_), makeRecommendPage(workspace, options_),
               makeFactorsPage(workspace), makeConvergencePage(workspace), makeForgetPage(workspace)},
        listControls_(makeListControls(workspace, options_, [this] {
          for (ExplorePage* part : parts_) part->requestRefresh();
        })) {
    for (ExplorePage* part : parts_) stack_->addWidget(part);
    bar_->setTabToolTip(bar_->addTab("One user"), "What each model lists for one user, and why.");
    bar_->setTabToolTip(
        bar_->addTab("Recommend"),
        "Lists to use and save: for every user, for a new user or item, and of similar items.");
    bar_->setTabToolTip(bar_->addTab("Inside the models"),
                        "AS-NMF's factors and solvers, and how SISA forgets a user.");
    subject_->addItems({"AS-NMF's factors", "AS-NMF's convergence", "SISA forgets a user"});

    QPushButton* help = howToRead([this] { return parts_[stack_->currentIndex()]->explain(); });
    layOut(this,
           inColumn({inRow({bar_, subject_, {Gap{}, 1}, listControls_, help}, kPad), {stack_, 1}}, kGap),
           {0, kGap, 0, 0});
    connect(bar_, &QTabBar::currentChanged, this, &ExploreTab::showPart);
    connect(subject_, &QComboBox::currentIndexChanged, this, &ExploreTab::showPart);
    showPart();
  }

 private:
  void showPart() {
    const bool isInside = bar_->currentIndex() == kInsidePage;
    stack_->setCurrentIndex(bar_->currentIndex() + (isInside ? subject_->currentIndex() : 0));
    subject_->setVisible(isInside);
    listControls_->setVisible(!isInside);
  }

  ListOptions options_{.wording = [](const OptionValue& minimum) {
    return QString("“Rating ≥” %1 under “Data and split”").arg(minimum.value.value_or(QString()));
  }};
  QTabBar* bar_ = pageBar("Explore pages");
  QComboBox* subject_ = described(new QComboBox, "Subject", "What to look at.");
  QStackedWidget* stack_ = new QStackedWidget;
  std::vector<ExplorePage*> parts_;
  QWidget* listControls_;
};

}  // namespace

QWidget* makeExploreTab(Workspace& workspace) {
  return new ExploreTab(workspace);
}

}  // namespace asnmf
