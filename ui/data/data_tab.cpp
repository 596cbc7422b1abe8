#include "ui/data/data_tab.h"

#include <QPointer>

#include "core/report/data/dataset_summary.h"
#include "ui/export/figure_view.h"
#include "ui/import/answer_bar.h"
#include "ui/import/remembered_imports.h"
#include "ui/tables/table_view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/empty_page.h"
#include "ui/widgets/how_to_read.h"
#include "ui/widgets/seen_offer.h"

namespace asnmf {
namespace {

constexpr auto kSummaryPurpose = "data-summary";

class DataTab : public QWidget {
 public:
  DataTab(Workspace& workspace, const std::function<void()>& editImport)
      : workspace_(workspace),
        options_(actionButton("Import options…", "See and change how the file is read, merged and filtered",
                              editImport)) {
    warning_->setObjectName("data-warning");
    warning_->setMinimumWidth(200);
    size_->setObjectName("data-size");
    steps_->setObjectName("data-steps");

    banner_->layout()->setContentsMargins(kPad, kGap, kPad, kGap);
    figures_[0]->setHint("How often each rating or quantity occurs.");
    figures_[1]->setHint("How many items the users have.");
    figures_[2]->setHint("From the most popular item to the least.");
    QPushButton* help = howToRead([] {
      return Explanations{
          {"A typical user", "The median: half the users have fewer interactions."},
          {"Repeats",
           "An event is a repeat if its user had the item at an earlier time. Merging counts more rows, "
           "since it also takes in returns and second lines of one order."},
          {"Pairs", "A user with an item. Rows that repeat a pair are merged into it."},
          {"Interactions",
           "The pairs that count as a like when items are ranked. Dislikes and returns do not."},
          {"Density",
           "The share of all possible pairs that are interactions. The lower it is, the less a model has to "
           "learn from."},
          {"Item popularity",
           "Usually a few items have most of the interactions, which is why Popular is hard to beat."}};
    });
    QWidget* overview =
        cardOf(inColumn({gist_, period_, {size_, 1}, inRow({options_, {Gap{}, 1}, help})}, kGap));
    QLayout* tables = inRow({{overview, 3}, {cardOf(inRow({steps_})), 2}}, kGap);
    QLayout* charts = inRow({{figures_[0], 1}, {figures_[1], 1}, {figures_[2], 1}}, kGap);
    content_ = paneOf(inColumn({banner_, makeSeenOffer(workspace), tables, {charts, 1}}, kGap));
    layOut(this, inColumn({content_, empty_}), {0, kGap, 0, 0});

    connect(&workspace, &Workspace::datasetChanged, this, &DataTab::datasetChanged);
    connect(&workspace, &Workspace::studyChanged, this, [this] {
      if (!workspace_.isEmpty() && workspace_.results().facts.name != name_) datasetChanged();
    });
    datasetChanged();
  }

 protected:
  void showEvent(QShowEvent* /*event*/) override {
    if (!upToDate_) summarise();
  }

 private:
  struct Content {
    Table size;
    Table steps;
    std::vector<Figure> figures;
    QStringList warnings;
    int minimumPerUser = 0;
    QString gist = {};
    QStringList period = {};
  };

  void datasetChanged() {
    workspace_.jobs().stop(kSummaryPurpose);
    content_->hide();
    empty_->say(workspace_.dataset() ? QString() : "This page needs the data, which are not loaded.");
    empty_->show();
    upToDate_ = false;
    if (!workspace_.isEmpty()) name_ = workspace_.results().facts.name;
    options_->setEnabled(!workspace_.isEmpty() && workspace_.source().path != kSamplePath);
    if (isVisible()) summarise();
  }

  void summarise() {
    const DatasetPtr dataset = workspace_.dataset();
    if (!dataset) return;
    workspace_.jobs().compute(
        kSummaryPurpose,
        [dataset, facts = workspace_.results().facts](const Progress&) {
          const HistoryWarning history = historyWarning(*dataset);
          QStringList warnings = dataset->warnings + QStringList{history.text};
          for (const Question& question : openQuestions(*dataset)) warnings << question.text(asControl);
          warnings.removeAll(QString());
          Table steps = importTable(*dataset, asControl);
          Table size = datasetTable({facts});
          // The banner has the warnings.
          size.stamp.clear();
          return Content{size,
                         steps,
                         datasetFigures(*dataset),
                         warnings,
                         history.minimumPerUser,
                         activitySentence(*dataset),
                         timeRange(*dataset)};
        },
        [tab = QPointer(this)](const Content& content) {
          if (!tab) return;
          tab->showContent(content);
          tab->upToDate_ = true;
        });
  }

  void showContent(const Content& content) {
    gist_->setText(content.gist);
    period_->setText(QString("From %1 UTC").arg(content.period.join(" to ")));
    period_->setVisible(!content.period.isEmpty());
    size_->setTable(content.size);
    steps_->setTable(content.steps);
    for (std::size_t index = 0; index < figures_.size(); ++index) {
      figures_[index]->setFigure(content.figures[index]);
      figures_[index]->setVisible(!content.figures[index].series.empty());
    }
    minimumPerUser_ = content.minimumPerUser;
    warning_->setText(content.warnings.join('\n'));
    filter_->setText(QString("Keep users with %1 or more").arg(minimumPerUser_));
    filter_->setVisible(minimumPerUser_ > 0);
    banner_->setVisible(!content.warnings.isEmpty());
    empty_->hide();
    content_->show();
  }

  void applyFilter() {
    Filters filters = Filters::of(workspace_.source());
    filters.perUser = minimumPerUser_;
    const DataSource source = filters.appliedTo(workspace_.source());
    if (source.path != kSamplePath) rememberImport(source);
    workspace_.setFilters(filters, Workspace::Scope::Shown);
  }

  Workspace& workspace_;
  QString name_;  // Of the dataset, which the user can change.
  bool upToDate_ = false;
  int minimumPerUser_ = 0;
  QWidget* content_ = nullptr;
  EmptyPage* empty_ = new EmptyPage;
  QLabel* gist_ = answerLabel("data-gist");
  QLabel* period_ = noteLabel();
  QLabel* warning_ = plainLabel();
  QPushButton* filter_ = actionButton(
      "Filter users",
      "Removes the users who have fewer interactions. It sets the minimum under “Data and split”.",
      [this] { applyFilter(); });
  QWidget* banner_ = cardOf(inRow({warningIcon(), {warning_, 1}, filter_}, kGap));
  QPushButton* options_;
  TableView* size_ = new TableView;
  TableView* steps_ = new TableView;
  std::vector<FigureView*> figures_{new FigureView, new FigureView, new FigureView};
};

}  // namespace

QWidget* createDataTab(Workspace& workspace, const std::function<void()>& editImport) {
  return new DataTab(workspace, editImport);
}

}  // namespace asnmf
