#include <QSpinBox>

#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"
#include "ui/window/study_panel.h"

namespace asnmf {
namespace {

constexpr int kSeveralRates = 0;
constexpr int kOneRate = 1;
constexpr int kLargestValidation = 98;

// "80 / 10 / 10"
QString partsText(const Study& study) {
  if (!usesRate(study.split)) return {};
  const double validation = study.validationPercent > 0 ? study.validationPercent : study.chartRate / 10.0;
  return QString("%1 / %2 / %3").arg(study.chartRate - validation).arg(validation).arg(100 - study.chartRate);
}

}  // namespace

void addSplitRows(Workspace& workspace, QFormLayout* form) {
  auto* split =
      described(new QComboBox, "Split", "How the data are divided into a training and a test part.");
  setNamedChoices(split, SplitKind::Random);
  for (int row = 0; const SplitInfo& kind : allSplits())
    split->setItemData(row++, plainToolTip(kind.help), Qt::ToolTipRole);
  auto* seen = described(new QComboBox, "Seen items",
                         "Whether a list may hold items that its user already has. Allow them where people "
                         "buy or play the same things again.");
  setNamedChoices(seen, Seen::Excluded);
  auto* rates =
      described(new QComboBox, "Rates",
                "Every training rate is a run of its own, so one rate is the quickest. It follows the "
                "Training rate slider. Settings has the list of several.");
  rates->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  auto* validation =
      described(new QSpinBox, "Validation part",
                "The share of all data on which settings are chosen. It is cut from the training "
                "part, and Auto takes a tenth of that. For 80 / 10 / 10, enter 10 here and set the "
                "training rate to 90%.");
  validation->setSpecialValueText("Auto");
  validation->setSuffix(" %");
  validation->setKeyboardTracking(false);
  auto* parts = new QLabel;
  parts->setObjectName("split-parts");
  parts->setToolTip("Training / validation / test, in percent of all data");
  parts->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  QLayout* validationRow = inRow({validation, {parts, 1}}, 6);
  form->addRow(labelFor("Sp&lit", split), split);
  form->addRow(labelFor("Seen items", seen), seen);
  form->addRow(labelFor("Rates", rates), rates);
  form->addRow(labelFor("Validation", validation), validationRow);

  // What the study returns to from one rate.
  const auto severalRates = std::make_shared<std::vector<int>>(Study().rates);
  const auto refresh = [=, &workspace] {
    if (workspace.isEmpty()) return;
    const Study& study = workspace.study();
    setNamedChoices(split, study.split);
    setNamedChoices(seen, study.seen);
    const DatasetPtr dataset = workspace.dataset();
    const bool mayRepeat = study.seen == Seen::Allowed || (dataset && dataset->summary.repeatsMerged > 0);
    form->setRowVisible(seen, infoOf(study.split).usesTimes && mayRepeat);

    const bool hasOneRate = study.rates == std::vector{study.chartRate};
    if (!hasOneRate) *severalRates = study.rates;
    Study several = study;
    several.rates = *severalRates;
    QStringList listed;
    for (const int rate : several.allRates()) listed << QString::number(rate);
    setChoices(
        rates,
        {{listed.join(", ") + '%', kSeveralRates}, {QString("Only %1%").arg(study.chartRate), kOneRate}},
        hasOneRate ? kOneRate : kSeveralRates);
    form->setRowVisible(rates, usesRate(study.split));

    const int largest = usesRate(study.split) ? study.allRates().front() - 1 : kLargestValidation;
    if (const QSignalBlocker quiet(validation); validation->maximum() != largest)
      validation->setMaximum(largest);
    showValue(validation, study.validationPercent);
    parts->setText(partsText(study));
    form->setRowVisible(validationRow, study.sizesValidation());
  };
  const auto editor = [=, &workspace](const std::function<void(Study&, int)>& change) {
    return [=, &workspace](int value) {
      guarded(split->window(), [&] { workspace.editStudy([&](Study& study) { change(study, value); }); });
      refresh();
    };
  };
  onChoice(split, editor([](Study& study, int kind) {
             study.split = static_cast<SplitKind>(kind);
             study.seen = study.seenInSplit();
           }));
  onChoice(seen, editor([](Study& study, int rule) { study.seen = static_cast<Seen>(rule); }));
  onChoice(rates, editor([severalRates](Study& study, int choice) {
             study.rates = choice == kOneRate ? std::vector{study.chartRate} : *severalRates;
           }));
  QObject::connect(validation, &QSpinBox::valueChanged, form,
                   editor([](Study& study, int percent) { study.validationPercent = percent; }));
  QObject::connect(&workspace, &Workspace::changed, form, refresh);
}

}  // namespace asnmf
