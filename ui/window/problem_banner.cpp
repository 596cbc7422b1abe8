#include "ui/window/problem_banner.h"

#include <QPainter>

#include "ui/widgets/controls.h"

namespace asnmf {

using ProblemKind = Workspace::Problem::Kind;

ProblemBanner::ProblemBanner(Workspace& workspace, FileActions& files)
    : workspace_(workspace), message_(plainLabel()), remedy_(new QPushButton) {
  setAccessibleName("Notice");
  message_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  layOut(this, inRow({{message_, 1}, remedy_}), {kPad, kTight, kTight, kTight});
  hide();
  connect(remedy_, &QPushButton::clicked, this, [&workspace, &files] {
    if (workspace.problem().kind == ProblemKind::DataMissing) return files.locateData();
    workspace.problem().kind == ProblemKind::TrainingFailed ? files.editImportOptions() : workspace.train();
  });
  // Queued, so that one job can take over from another without the banner flashing.
  connect(&workspace, &Workspace::changed, this, &ProblemBanner::refresh, Qt::QueuedConnection);
  connect(&workspace.jobs(), &JobQueue::runningChanged, this, &ProblemBanner::refresh, Qt::QueuedConnection);
}

// Translucent amber reads as a warning on light and dark palettes alike.
void ProblemBanner::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  drawPanel(painter, rect(), QColor(230, 159, 0, 60), Qt::transparent, kGap);
}

void ProblemBanner::refresh() {
  const auto offer = [this](const QString& message, const QString& remedy, const QString& help) {
    message_->setText(message);
    remedy_->setText(remedy);
    describeWidget(remedy_, remedy, help);
    show();
  };
  const Workspace::Problem problem = workspace_.problem();
  if (problem.kind == ProblemKind::DataMissing) {
    offer(problem.message, "Locate…", "Choose the file in its new place.");
  } else if (problem.kind == ProblemKind::DataChanged) {
    offer(problem.message, "Retrain", "Replaces the results with those of the data as they are now.");
  } else if (problem.kind == ProblemKind::TrainingFailed) {
    offer(problem.message, "Import options…",
          "Change how the file is read, filter it, or give it a test file.");
    remedy_->setVisible(workspace_.source().path != kSamplePath);
    return;
  } else if (workspace_.dataset() && !workspace_.isTraining() &&
             !workspace_.results().isComplete(workspace_.study(), workspace_.view().dataset)) {
    const DatasetResults& results = workspace_.results();
    const auto isRewritten = [this](const auto& entry) {
      const OutsideScores* scores = workspace_.study().outsideScores(workspace_.view().dataset, entry.first);
      return scores != nullptr && scores->fileHash != entry.second.result->request.fileHash;
    };
    const QString help = "Trains what is missing or out of date (F5).";
    if (!results.failures.empty()) {
      offer(results.failureSentences().join('\n'), "Try again", help);
    } else if (std::ranges::any_of(results.cells, isRewritten)) {
      offer("A file of your own model's scores has changed, so its results are out of date.", "Score again",
            help);
    } else {
      offer("Some results are missing or out of date.", "Resume", help);
    }
  } else if (workspace_.dataset() && !workspace_.isTraining() && workspace_.results().lacksNewerMetrics()) {
    offer("An earlier version computed these results, so some metrics and analyses are missing.", "Run again",
          "Trains the models again with their saved settings (F5).");
  } else {
    hide();
  }
  remedy_->show();
}

}  // namespace asnmf
