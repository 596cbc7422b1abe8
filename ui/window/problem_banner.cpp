#include "ui/window/problem_banner.h"

#include <QPainter>

#include "ui/widgets/controls.h"
#include "ui/window/command_dialog.h"
#include "ui/workspace/load_data.h"

namespace asnmf {

using ProblemKind = Workspace::Problem::Kind;

ProblemBanner::ProblemBanner(Workspace& workspace, FileActions& files)
    : workspace_(workspace),
      files_(files),
      message_(plainLabel()),
      remedy_(new QPushButton),
      output_(described(new QPlainTextEdit, "Last output", "The end of what your program printed.")) {
  setAccessibleName("Notice");
  message_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  output_->setReadOnly(true);
  output_->setFixedHeight(11 * output_->fontMetrics().lineSpacing() / 2);
  layOut(this, inColumn({inRow({{message_, 1}, remedy_}), output_}, kTight), {kPad, kTight, kTight, kTight});
  hide();
  connect(remedy_, &QPushButton::clicked, this, [this] { act_ ? act_() : workspace_.train(); });
  // Queued, so that one job can take over from another without the banner flashing.
  connect(&workspace, &Workspace::changed, this, &ProblemBanner::refresh, Qt::QueuedConnection);
  connect(&workspace.jobs(), &JobQueue::runningChanged, this, &ProblemBanner::refresh, Qt::QueuedConnection);
}

// Translucent amber reads as a warning on light and dark palettes alike.
void ProblemBanner::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  drawPanel(painter, rect(), QColor(230, 159, 0, 60), Qt::transparent, kGap);
}

void ProblemBanner::offer(const QString& message, const QString& remedy, const QString& help,
                          std::function<void()> act) {
  message_->setText(message);
  remedy_->setText(remedy);
  describeWidget(remedy_, remedy, help);
  remedy_->show();
  output_->hide();
  act_ = std::move(act);
  show();
}

void ProblemBanner::offerWithOutput(const QStringList& sentences, const QString& remedy,
                                    const QString& help) {
  QStringList causes;
  QStringList outputs;
  for (const QString& sentence : sentences) {
    causes << sentence.section('\n', 0, 0);
    if (sentence.contains('\n')) outputs << sentence.section('\n', 1);
  }
  outputs.removeDuplicates();
  offer(causes.join('\n'), remedy, help);
  output_->setVisible(!outputs.isEmpty());
  if (output_->toPlainText() == outputs.join("\n\n")) return;
  output_->setPlainText(outputs.join("\n\n"));
  output_->moveCursor(QTextCursor::End);
}

void ProblemBanner::offerTraining() {
  const Study& study = workspace_.study();
  const DatasetResults& results = workspace_.results();
  const auto isRewritten = [&](const auto& entry) {
    const OutsideScores* scores = study.outsideScores(workspace_.view().dataset, entry.first);
    return scores != nullptr && scores->fileHash != entry.second.result->request.fileHash;
  };
  const auto edited = std::ranges::find_if(results.cells, [&](const auto& entry) {
    return entry.second.stale &&
           entry.second.result->request.fit.command != study.fitRequest(results.facts, entry.first).command;
  });
  const QString& stopped = workspace_.stoppedOutput();
  const QString help = "Trains what is missing or out of date (F5).";
  if (!stopped.isEmpty()) {
    offerWithOutput({"Stopped. " + stopped}, "Resume", help);
  } else if (!results.failures.empty()) {
    offerWithOutput(results.failureSentences(), "Try again", help);
  } else if (std::ranges::any_of(results.cells, isRewritten)) {
    offer("A file of your own model's scores has changed, so its results are out of date.", "Score again",
          help);
  } else if (edited != results.cells.end()) {
    offer(QString("The program of %1 has changed, so its results are out of date.").arg(edited->first.model),
          "Run again", help);
  } else {
    offer("Some results are missing or out of date.", "Resume", help);
  }
}

void ProblemBanner::refresh() {
  if (workspace_.isEmpty()) return hide();
  const Study& study = workspace_.study();
  const DatasetResults& results = workspace_.results();
  const Workspace::Problem problem = workspace_.problem();
  const bool isIdle = workspace_.dataset() && !workspace_.isTraining();
  const auto isOfCommand = [&](const auto& entry) { return study.commandOf(entry.first.model) != nullptr; };
  if (problem.kind == ProblemKind::DataMissing) {
    offer(problem.message, "Locate…", "Choose the file in its new place.", [this] { files_.locateData(); });
  } else if (problem.kind == ProblemKind::DataChanged) {
    offer(problem.message, "Retrain", "Replaces the results with those of the data as they are now.");
  } else if (const auto barred = std::ranges::find_if_not(study.commands, &Command::isAllowed);
             barred != study.commands.end()) {
    offer(QString("%1 is a program that came with this study. Only its saved results show until you allow it "
                  "to run.")
              .arg(barred->name),
          "Review…", "Shows what would run, and asks.", [this] { askToAllowCommands(workspace_, window()); });
  } else if (problem.kind == ProblemKind::TrainingFailed &&
             (results.failures.empty() || !std::ranges::all_of(results.failures, isOfCommand))) {
    offer(problem.message, "Import options…",
          "Change how the file is read, filter it, or give it a test file.",
          [this] { files_.editImportOptions(); });
    remedy_->setVisible(!isSample(workspace_.source().path));
  } else if (isIdle && !results.isComplete(study, workspace_.view().dataset)) {
    offerTraining();
  } else if (isIdle && results.lacksNewerMetrics()) {
    offer("An earlier version computed these results, so some metrics and analyses are missing.", "Run again",
          "Trains the models again with their saved settings (F5).");
  } else {
    hide();
  }
}

}  // namespace asnmf
