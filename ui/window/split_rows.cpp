#include "ui/window/split_rows.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"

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

SplitRows::SplitRows(Workspace& workspace, QFormLayout* form)
    : QObject(form),
      workspace_(workspace),
      form_(form),
      split_(described(new QComboBox, "Split", "How the data are divided into a training and a test part.")),
      rates_(described(new QComboBox, "Rates",
                       "Every training rate is a run of its own, so one rate is the quickest. It follows the "
                       "Training rate slider. Settings has the list of several.")),
      validation_(
          described(new QSpinBox, "Validation part",
                    "The share of all data on which settings are chosen. It is cut from the training "
                    "part, and Auto takes a tenth of that. For 80 / 10 / 10, enter 10 here and set the "
                    "training rate to 90%.")),
      parts_(new QLabel),
      validationRow_(new QHBoxLayout) {
  setNamedChoices(split_, SplitKind::Random);
  for (int row = 0; row < split_->count(); ++row) {
    split_->setItemData(row, plainToolTip(infoOf(static_cast<SplitKind>(split_->itemData(row).toInt())).help),
                        Qt::ToolTipRole);
  }
  rates_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  validation_->setSpecialValueText("Auto");
  validation_->setSuffix(" %");
  validation_->setKeyboardTracking(false);
  parts_->setObjectName("split-parts");
  parts_->setToolTip("Training / validation / test, in percent of all data");
  parts_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  validationRow_->setSpacing(6);
  validationRow_->addWidget(validation_);
  validationRow_->addWidget(parts_, 1);
  form->addRow(labelFor("Sp&lit", split_), split_);
  form->addRow(labelFor("Rates", rates_), rates_);
  form->addRow(labelFor("Validation", validation_), validationRow_);

  onChoice(split_,
           [this](int split) { edit([&](Study& study) { study.split = static_cast<SplitKind>(split); }); });
  onChoice(rates_, [this](int choice) {
    edit([&](Study& study) {
      study.rates = choice == kOneRate ? std::vector{study.chartRate} : severalRates_;
    });
  });
  connect(validation_, &QSpinBox::valueChanged, this,
          [this](int percent) { edit([&](Study& study) { study.validationPercent = percent; }); });
  connect(&workspace, &Workspace::changed, this, &SplitRows::refresh);
}

void SplitRows::edit(const std::function<void(Study&)>& change) {
  guarded(split_->window(), [&] { workspace_.editStudy(change); });
  refresh();
}

void SplitRows::refresh() {
  if (workspace_.isEmpty()) return;
  const Study& study = workspace_.study();
  setNamedChoices(split_, study.split);

  const bool hasOneRate = study.rates == std::vector{study.chartRate};
  if (!hasOneRate) severalRates_ = study.rates;
  Study several = study;
  several.rates = severalRates_;
  QStringList rates;
  for (const int rate : several.allRates()) rates << QString::number(rate);
  setChoices(rates_,
             {{rates.join(", ") + '%', kSeveralRates}, {QString("Only %1%").arg(study.chartRate), kOneRate}},
             hasOneRate ? kOneRate : kSeveralRates);
  form_->setRowVisible(rates_, usesRate(study.split));

  const int largest = usesRate(study.split) ? study.allRates().front() - 1 : kLargestValidation;
  if (const QSignalBlocker quiet(validation_); validation_->maximum() != largest)
    validation_->setMaximum(largest);
  showValue(validation_, study.validationPercent);
  parts_->setText(partsText(study));
  form_->setRowVisible(validationRow_, study.sizesValidation());
}

}  // namespace asnmf
