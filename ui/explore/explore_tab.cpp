#include "ui/explore/explore_tab.h"

#include <QSpinBox>
#include <QStackedWidget>
#include <QTabBar>

#include "ui/explore/pages.h"

namespace asnmf {
namespace {

class ExploreTab : public QWidget {
 public:
  explicit ExploreTab(Workspace& workspace) {
    add("Known user", "A user's history beside each model's recommendations.",
        makeUserPage(workspace, options_), true);
    add("New user", "Tick or rate a few items, and get recommendations without retraining.",
        makeNewcomerPage(workspace, options_, IdKind::User), true);
    add("New item", "Give some users' ratings, and get the rest predicted without retraining.",
        makeNewcomerPage(workspace, options_, IdKind::Item), false);
    add("Factors", "What each of AS-NMF's factors stands for.", makeFactorsPage(workspace), false);
    add("Convergence", "The objective and the validation score under both of AS-NMF's solvers.",
        makeConvergencePage(workspace), false);
    add("Forget a user", "Take a user out of SISA by retraining one shard.", makeForgetPage(workspace),
        false);
    add("Save as CSV", "Every user's recommendations, and the factors U and V.",
        makeSavePage(workspace, options_), true);

    layOut(listOptions_, inRow({}));
    addNumber("T&op", "List length", "How many items a list holds.", 1, options_.length);
    addNumber("M&in. users", "Minimum users",
              "Recommends only items that this many users have in the training data. Auto means 1 for "
              "ranking. For ratings, Auto leaves out the rarest items, up to 1% of all ratings.",
              0, options_.minimumCount)
        ->setSpecialValueText("Auto");
    QSizePolicy keepsItsPlace = listOptions_->sizePolicy();
    keepsItsPlace.setRetainSizeWhenHidden(true);
    listOptions_->setSizePolicy(keepsItsPlace);
    layOut(this, inColumn({inRow({{bar_, 1}, listOptions_}), {stack_, 1}}), {6, 6, 6, 6});
    connect(bar_, &QTabBar::currentChanged, this, [this](int page) {
      stack_->setCurrentIndex(page);
      listOptions_->setVisible(bar_->tabData(page).toBool());
    });
  }

 private:
  void add(const QString& name, const QString& help, ExplorePage* page, bool showsLists) {
    const int tab = bar_->addTab(name);
    bar_->setTabToolTip(tab, help);
    bar_->setTabData(tab, showsLists);
    stack_->addWidget(page);
    pages_.push_back(page);
  }

  QSpinBox* addNumber(const QString& label, const QString& name, const QString& help, int lowest,
                      int& value) {
    auto* box = described(new QSpinBox, name, help);
    box->setRange(lowest, kLongestList);
    box->setValue(value);
    box->setKeyboardTracking(false);
    listOptions_->layout()->addWidget(labelFor(label, box));
    listOptions_->layout()->addWidget(box);
    connect(box, &QSpinBox::valueChanged, this, [this, &value](int chosen) {
      value = chosen;
      for (ExplorePage* page : pages_) page->requestRefresh();
    });
    return box;
  }

  ListOptions options_;
  QTabBar* bar_ = pageBar("Explore pages");
  QWidget* listOptions_ = new QWidget;
  QStackedWidget* stack_ = new QStackedWidget;
  std::vector<ExplorePage*> pages_;
};

}  // namespace

QWidget* makeExploreTab(Workspace& workspace) {
  return new ExploreTab(workspace);
}

}  // namespace asnmf
