#include "ui/workspace/user_scores.h"

#include "core/running/runner.h"

namespace asnmf {

Document withUserScores(Document document, const std::vector<DatasetPtr>& datasets,
                        const PerUserChoice& choice, Trainer& trainer, const Progress& progress) {
  if (hasUserScores(document, choice)) return document;
  Study& study = document.study;
  if (choice.group) {
    study.rates = {study.chartRate};
    study.ranks = {study.chartRank};
    study.sweeps.clear();
    study.timesFits = false;
  }
  Workload work(progress);
  runStudy(study, targetsOf(document, datasets), trainer, work, Rerun::AllSaved);
  if (hasUserScores(document, choice)) return document;
  const auto barred = std::ranges::find_if_not(study.commands, &Command::isAllowed);
  throw Error(barred != study.commands.end()
                  ? barred->refusal()
                  : "Per-user scores need every dataset and score file of the study, and one is missing.");
}

}  // namespace asnmf
