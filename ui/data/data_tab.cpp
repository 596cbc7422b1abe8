#include "ui/data/data_tab.h"

#include <QPointer>

#include "core/report/data/dataset_summary.h"
#include "ui/export/figure_view.h"
#include "ui/import/answer_bar.h"
#include "ui/import/import_dialog.h"
#include "ui/import/remembered_imports.h"
#include "ui/tables/table_view.h"
#include "ui/widgets/controls.h"

namespace asnmf {
namespace {

constexpr auto kSummaryPurpose = "data-summary";

class DataTab : public QWidget {
 public:
  explicit DataTab(Workspace& workspace) : workspace_(workspace) {
    warning_->setObjectName("data-warning");
    warning_->setMinimumWidth(200);
    size_->setObjectName("data-size");
    steps_->setObjectName("data-steps");

    layOut(banner_, inRow({warningIcon(), {warning_, 1}, filter_}));
    QLayout* left = inColumn({{size_, 1}, {options_, 0, Qt::AlignLeft}});
    QLayout* tables = inRow({{left, 5}, {steps_, 4}}, 16);
    QLayout* charts = inRow({{figures_[0], 1}, {figures_[1], 1}, {figures_[2], 1}});
    setLayout(inColumn({banner_, {tables, 4}, {charts, 5}}));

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
  };

  void datasetChanged() {
    workspace_.jobs().stop(kSummaryPurpose);
    showContent({});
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
          size.note = (dataset->preprocessing + QStringList{size.note}).join(' ');
          return Content{size, steps, datasetFigures(*dataset), warnings, history.minimumPerUser};
        },
        [tab = QPointer(this)](const Content& content) {
          if (!tab) return;
          tab->showContent(content);
          tab->upToDate_ = true;
        });
  }

  void showContent(const Content& content) {
    size_->setTable(content.size);
    steps_->setTable(content.steps);
    for (std::size_t index = 0; index < figures_.size(); ++index) {
      figures_[index]->setFigure(index < content.figures.size() ? content.figures[index] : Figure{});
    }
    figures_[0]->setVisible(content.figures.empty() || !content.figures[0].series.empty());
    minimumPerUser_ = content.minimumPerUser;
    warning_->setText(content.warnings.join('\n'));
    filter_->setText(QString("Keep users with %1 or more").arg(minimumPerUser_));
    filter_->setVisible(minimumPerUser_ > 0);
    banner_->setVisible(!content.warnings.isEmpty());
  }

  void applyFilter() {
    Filters filters = Filters::of(workspace_.source());
    filters.perUser = minimumPerUser_;
    const DataSource source = filters.appliedTo(workspace_.source());
    if (source.path != kSamplePath) rememberImport(source);
    workspace_.setFilters(filters, Workspace::Scope::Shown);
  }

  void openImportOptions() {
    editImport(this, workspace_.jobs(), workspace_.source(), {}, [this](const DataSource& source) {
      workspace_.openData(source, Workspace::Opening::Reimported);
    });
  }

  Workspace& workspace_;
  QString name_;  // Of the dataset, which the user can change.
  bool upToDate_ = false;
  int minimumPerUser_ = 0;
  QWidget* banner_ = new QWidget;
  QLabel* warning_ = plainLabel();
  QPushButton* filter_ = actionButton(
      "Filter users", "Removes the users who have fewer interactions. It sets the k-core filter on the left.",
      [this] { applyFilter(); });
  QPushButton* options_ =
      actionButton("Import options…", "See and change how the file is read, merged and filtered",
                   [this] { openImportOptions(); });
  TableView* size_ = new TableView;
  TableView* steps_ = new TableView;
  std::vector<FigureView*> figures_{new FigureView, new FigureView, new FigureView};
};

}  // namespace

QWidget* createDataTab(Workspace& workspace) {
  return new DataTab(workspace);
}

}  // namespace asnmf
