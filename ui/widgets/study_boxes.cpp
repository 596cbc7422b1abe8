#include "ui/widgets/study_boxes.h"

#include "core/report/common/compare_text.h"
#include "core/report/common/glossary.h"
#include "ui/widgets/controls.h"

namespace asnmf {
namespace {

constexpr int kMetricCodes = 64;

void followWorkspace(Workspace& workspace, QWidget* widget, const std::function<void()>& refresh) {
  QObject::connect(&workspace, &Workspace::changed, widget, [&workspace, refresh] {
    if (!workspace.isEmpty()) refresh();
  });
}

int codeOf(Protocol protocol, Metric metric) {
  return static_cast<int>(protocol) * kMetricCodes + static_cast<int>(metric);
}

QList<std::pair<QString, int>> analysedChoices(const Study& study, const Measure& present) {
  QList<std::pair<QString, int>> choices;
  for (const Protocol protocol :
       {Protocol::Full, Protocol::Sampled, Protocol::FullShared, Protocol::Ratings}) {
    if (protocol == Protocol::FullShared && present.protocol != protocol) continue;
    const bool isUsual = protocol == Protocol::Full || protocol == Protocol::Ratings;
    for (const Metric metric : metricsOf(protocol)) {
      if (study.computes({protocol, metric, present.k}))
        choices.append(
            {labelOf(metric) + (isUsual ? "" : ", " + labelOf(protocol)), codeOf(protocol, metric)});
    }
  }
  return choices;
}

}  // namespace

QComboBox* makeFocusBox(Workspace& workspace) {
  auto* box =
      described(new QComboBox, "Focus",
                "The model that your paper is about. The others are tested against it. Without a focus, "
                "they are tested against the best.");
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(11);
  followWorkspace(workspace, box, [&workspace, box] {
    const QStringList models = workspace.document().shownModels();
    QList<std::pair<QString, int>> choices;
    // That is the focus until another is chosen.
    if (workspace.document().onlyOwnModel().isEmpty()) choices.append({"None", -1});
    for (int position = 0; position < models.size(); ++position)
      choices.append({modelLabel(models[position]), position});
    setChoices(box, choices, static_cast<int>(models.indexOf(workspace.document().focus())));
  });
  onChoice(box, [&workspace](int position) {
    workspace.editView([&](View& view) { view.focus = workspace.document().shownModels().value(position); });
  });
  return box;
}

QWidget* makeAnalysedBoxes(Workspace& workspace) {
  auto* metric = described(new QComboBox, "Analysed metric",
                           "What Analyse and Sweep show. It is of full ranking unless it says otherwise.");
  auto* k = described(new QComboBox, "Analysed K", "The length of the lists that are scored.");
  QWidget* boxes = paneOf(inRow({labelFor("&Metric", metric), metric, k}));
  for (QComboBox* box : {metric, k}) {
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    onChoice(box, [&workspace, metric, k](int) {
      const int code = metric->currentData().toInt();
      const auto chosen = static_cast<Metric>(code % kMetricCodes);
      workspace.editView([&](View& view) {
        view.analysed = Measure{static_cast<Protocol>(code / kMetricCodes), chosen,
                                infoOf(chosen).hasK() ? k->currentData().toInt() : 0};
      });
    });
  }
  followWorkspace(workspace, boxes, [&workspace, metric, k] {
    const Measure present = analysedMeasure(workspace.document());
    setChoices(metric, analysedChoices(workspace.study(), present), codeOf(present.protocol, present.metric));
    for (int row = 0; row < metric->count(); ++row) {
      const auto listed = static_cast<Metric>(metric->itemData(row).toInt() % kMetricCodes);
      metric->setItemData(row, gistOf(listed), Qt::ToolTipRole);
    }
    QList<std::pair<QString, int>> lengths;
    for (const int length : workspace.study().ks) lengths.append({QString("@%1").arg(length), length});
    setChoices(k, lengths, present.k);
    k->setVisible(present.k > 0);
  });
  return boxes;
}

}  // namespace asnmf
