#include "core/explore/convergence.h"
#include "core/explore/recommender.h"
#include "ui/explore/pages.h"
#include "ui/export/figure_view.h"
#include "ui/tables/table_view.h"

namespace asnmf {
namespace {

// AS-NMF's two solvers, drawn while they run.
class ConvergencePage : public ExplorePage {
 public:
  explicit ConvergencePage(Workspace& workspace) : ExplorePage(workspace, "explore convergence") {
    setChoices(axis_,
               {{"Iteration", static_cast<int>(ConvergenceAxis::Iteration)},
                {"Training time", static_cast<int>(ConvergenceAxis::Seconds)}},
               static_cast<int>(ConvergenceAxis::Iteration));
    onChoice(axis_, [this](int) { requestRefresh(); });
    addControl("&Against", axis_);
    setContent(splitPanes(Qt::Vertical,
                          {splitPanes(Qt::Horizontal, {objective_, validation_}, {1, 1}), table_}, {72, 28}));
  }

  Explanations explain() const override {
    return {{"Objective", "The error that training makes smaller. A curve that has gone flat has converged."},
            {"Validation score", "How good the model is so far, on data that it is not trained on."},
            {"Solvers",
             "Two ways to reach the same minimum. The multiplicative updates are the paper's, and coordinate "
             "descent usually needs fewer iterations."}};
  }

 private:
  std::uint64_t workFingerprint() const override {
    return recommenderKey(*dataset(), workspace().study(), workspace().study().boundedModel(),
                          TrainedOn::Split);
  }

  JobQueue::Work longWork() override {
    return [this, &trainer = workspace().trainer(), dataset = dataset(),
            study = workspace().study()](const JobQueue::Context& job) {
      const auto deliver = [&](const Convergence& convergence) {
        job.deliver([this, convergence] {
          convergence_ = convergence;
          setDescription("Scored on the validation part, and trained on the rest of the training part.");
          showResults();
          showContent();
        });
      };
      deliver(measureConvergence(trainer, *dataset, study, job.progress, deliver));
    };
  }

  void dropResults() override { convergence_ = {}; }

  void showResults() override {
    convergence_.task = workspace().study().task;
    const auto axis = static_cast<ConvergenceAxis>(axis_->currentData().toInt());
    objective_->setFigure(objectiveFigure(convergence_, axis));
    validation_->setFigure(validationFigure(convergence_, axis));
    table_->setTable(convergenceTable(convergence_));
  }

  Convergence convergence_;
  QComboBox* axis_ =
      described(new QComboBox, "Against",
                "One solver's iterations take longer than the other's, so time is the fairer axis.");
  FigureView* objective_ = new FigureView;
  FigureView* validation_ = new FigureView;
  TableView* table_ = new TableView;
};

}  // namespace

ExplorePage* makeConvergencePage(Workspace& workspace) {
  return new ConvergencePage(workspace);
}

}  // namespace asnmf
