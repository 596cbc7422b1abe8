#include "ui/compare/view_menus.h"

#include <QActionGroup>

#include "core/report/common/compare_text.h"
#include "core/report/common/glossary.h"
#include "ui/widgets/dialogs.h"

namespace asnmf {
namespace {

void addViewChoice(QMenu& menu, Workspace& workspace, const QString& text, bool isChosen,
                   const std::function<void(View&)>& choose, const QString& help = {}) {
  QAction* action = menu.addAction(text, &workspace, [&workspace, choose] { workspace.editView(choose); });
  action->setCheckable(true);
  action->setChecked(isChosen);
  action->setToolTip(plainToolTip(help));
}

// Those so far are drawn as alternatives.
void makeExclusive(QMenu& menu) {
  auto* group = new QActionGroup(&menu);
  for (QAction* action : menu.actions()) group->addAction(action);
}

}  // namespace

void addMetricChoices(QMenu& menu, Workspace& workspace) {
  const Study& study = workspace.study();
  const Measure shown = rankedMeasure(workspace.document());
  const bool ranks = infoOf(study.task).ranksItems;
  const bool keepsAccuracy = ranks && workspace.view().metric == Metric::HitRate;
  for (const Metric metric : metricsOf(leadingMeasure(workspace.document()).protocol)) {
    const auto choose = [=](View& view) {
      view.kMetric = metric;
      if (!keepsAccuracy) view.metric = metric;
      if (infoOf(metric).protocols.front() == Protocol::Full) view.protocol = Protocol::Full;
    };
    addViewChoice(menu, workspace, metricLabel({shown.protocol, metric, shown.k}), metric == shown.metric,
                  choose, gistOf(metric));
  }
  makeExclusive(menu);
  if (!ranks) return;
  menu.addSeparator();
  QMenu* lengths = menu.addMenu("List length &K");
  for (const int k : study.ks)
    addViewChoice(*lengths, workspace, QString::number(k), k == shown.k, [k](View& view) { view.k = k; });
  makeExclusive(*lengths);
  if (shown.metric != Metric::HitRate) {
    addViewChoice(
        menu, workspace, "This metric in &both charts", !keepsAccuracy,
        [=](View& view) { view.metric = keepsAccuracy ? shown.metric : Metric::HitRate; },
        "Otherwise the left chart shows accuracy, which is HR.");
  }
  if (study.onlyProtocol) return;
  const bool isSampled = shown.protocol == Protocol::Sampled;
  const auto choosePaper = [isSampled](View& view) {
    view.protocol = isSampled ? Protocol::Full : Protocol::Sampled;
    if (isSampled) return;
    const View usual;
    std::tie(view.metric, view.kMetric, view.k) = std::tie(usual.metric, usual.kMetric, usual.k);
  };
  addViewChoice(menu, workspace, "As in the &paper", isSampled, choosePaper,
                protocolSentence(Protocol::Sampled, study.seenInSplit()));
}

void addLineChoices(QMenu& menu, Workspace& workspace) {
  for (const auto& line : namesFor(LineKind())) {
    addViewChoice(menu, workspace, line.label, line.value == workspace.view().line,
                  [kind = line.value](View& view) { view.line = kind; });
  }
  makeExclusive(menu);
}

}  // namespace asnmf
