#include "ui/window/settings_dialog.h"

#include <QDialogButtonBox>
#include <QSpinBox>
#include <QStackedWidget>

#include <set>

#include "core/base/text.h"
#include "core/study/parse_options.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/side_list.h"
#include "ui/window/model_form.h"

namespace asnmf {
namespace {

void addExplainedRow(QFormLayout* form, const QString& label, QWidget* field) {
  form->setVerticalSpacing(kPad);
  form->addRow(labelFor(label, field), inColumn({field, noteLabel(field->accessibleDescription())}, kTight));
}

}  // namespace

SettingsDialog::SettingsDialog(Workspace& workspace, QWidget* parent, const QString& shownModel)
    : QDialog(parent), workspace_(workspace), problem_(problemLabel()) {
  setWindowTitle("Settings");
  setAttribute(Qt::WA_DeleteOnClose);
  auto* list = described(new SideList, "Settings pages", "The study's settings, and each model's");
  auto* pages = new QStackedWidget;
  connect(list, &QListWidget::currentRowChanged, pages,
          [=] { pages->setCurrentIndex(list->currentEntry()); });
  const auto addPage = [&](const QString& heading, const QString& title, QWidget* page, bool isShown) {
    page->layout()->setContentsMargins({});
    QLabel* name = answerLabel({});
    name->setText(title);
    pages->addWidget(cardOf(inColumn({name, {page, 1}}, kGap)));
    QListWidgetItem* entry = list->addEntry(heading, title);
    if (isShown) list->setCurrentItem(entry);
  };
  addPage("All models", "Study", buildStudyPage(), true);
  addPage("All models", "Tuning", buildTuningPage(), false);
  for (const Model* model : workspace.study().knownModels()) {
    if (model->settingSpecs().empty() || !workspace.study().suits(*model)) continue;
    addPage("One model", modelLabel(model->identity().name), buildModelPage(*model),
            model->identity().name == shownModel);
  }
  setLayout(inColumn({{inRow({list, {pages, 1}}, kPad), 1}, inRow({{problem_, 1}, okAndCancel(this)})}));
  resize(920, 600);
}

QWidget* SettingsDialog::buildStudyPage() {
  auto* page = new QWidget;
  auto* form = new QFormLayout(page);
  const auto addList = [&](const QString& label, const QString& help, std::vector<int> Study::*list) {
    QStringList values;
    for (const int value : workspace_.study().*list) values.append(QString::number(value));
    auto* edit = described(new QLineEdit(values.join(", ")), label, help);
    addExplainedRow(form, label, edit);
    fields_.emplace_back([=](Study& study) { study.*list = parseWholeNumbers(edit->text(), label); });
  };
  const auto addNumber = [&](const QString& label, const QString& help, int Study::*number, int lowest,
                             int highest) {
    auto* box = described(new QSpinBox, label, help);
    box->setRange(lowest, highest);
    box->setValue(workspace_.study().*number);
    addExplainedRow(form, label, box);
    fields_.emplace_back([=](Study& study) { study.*number = box->value(); });
  };
  addList("Training rates (%)", "The groups of the chart against rate, separated by commas.", &Study::rates);
  // The slider's rate is run too, and must not undo a choice of one.
  fields_.emplace_back([before = workspace_.study().rates](Study& study) {
    if (study.rates != before && study.rates.size() == 1) study.chartRate = study.rates.front();
  });
  addList("List lengths K", "The groups of the chart against K, separated by commas.", &Study::ks);
  addNumber("Repeats", "How many seeds each result is averaged over. Intervals need at least two.",
            &Study::repeats, 1, kMostRepeats);
  addNumber("Seed",
            "The first repeat's seed, for its split, negatives and models. Each further repeat adds 1.",
            &Study::seed, 0, kLargestSeed);
  if (infoOf(workspace_.study().task).protocols.size() == 1) return page;

  const std::vector<std::optional<Protocol>> choices{std::nullopt, Protocol::Sampled, Protocol::Full};
  auto* protocols =
      described(new QComboBox, "Protocols to compute",
                "Full ranking scores every item for every user, which is slow on a large catalogue.");
  protocols->addItems({"Sampled and full ranking", "Sampled only", "Full ranking only"});
  protocols->setCurrentIndex(
      static_cast<int>(std::ranges::find(choices, workspace_.study().onlyProtocol) - choices.begin()));
  addExplainedRow(form, "Protocols", protocols);
  fields_.emplace_back([=](Study& study) { study.onlyProtocol = choices[protocols->currentIndex()]; });
  return page;
}

QWidget* SettingsDialog::buildTuningPage() {
  const Study& study = workspace_.study();
  const Measure usual = infoOf(study.task).leading;
  const Measure present = study.tuning.target.value_or(usual);
  std::set<Measure> offered{usual, present};
  for (const Protocol protocol : infoOf(study.task).protocols) {
    for (const Metric metric : metricsOf(protocol)) {
      for (const int k : study.measuredKs())
        if (infoOf(metric).isAccuracy()) offered.insert({protocol, metric, k});
    }
  }
  const std::vector<Measure> measures(offered.begin(), offered.end());
  auto* target = described(new QComboBox, "Tune for",
                           "The measure by which settings and ranks are chosen on validation data.");
  for (const Measure& measure : measures) target->addItem(measureLabel(measure));
  target->setCurrentIndex(static_cast<int>(std::ranges::find(measures, present) - measures.begin()));
  auto* budget = described(new QSpinBox, "Budget", "The most fits that each model may try in each split.");
  budget->setRange(1, kLargestTuningBudget);
  budget->setValue(study.tuning.budget);
  budget->setSuffix(" fits a model");
  fields_.emplace_back([=](Study& edited) {
    const Measure chosen = measures[target->currentIndex()];
    if (chosen != present) edited.tuning.target = chosen == usual ? std::nullopt : std::optional(chosen);
    edited.tuning.budget = budget->value();
  });

  auto* page = new QWidget;
  auto* form = new QFormLayout(page);
  form->addRow(
      plainLabel("Tuning, the automatic rank and “Find the best model” all search in this way. The "
                 "ranges of a model's settings are on its own page."));
  addExplainedRow(form, "Tune for", target);
  addExplainedRow(form, "Budget", budget);
  QWidget* ranks = rangeField(kRankRange, "Automatic rank", QString("2, %1").arg(kLargestAutoRank));
  addExplainedRow(form, "Range of ranks", ranks);
  return page;
}

QWidget* SettingsDialog::rangeField(const QString& name, const QString& label, const QString& placeholder) {
  auto* edit = described(new QLineEdit, label + " range",
                         "The lowest and the highest value that the search may try, with a comma between.");
  edit->setPlaceholderText(placeholder);
  const auto& ranges = workspace_.study().tuning.ranges;
  if (const auto range = ranges.find(name); range != ranges.end())
    edit->setText(formatExact(range->second.low) + ", " + formatExact(range->second.high));
  fields_.emplace_back([=](Study& study) {
    study.tuning.ranges.erase(name);
    if (!edit->text().trimmed().isEmpty()) study.tuning.ranges[name] = parseRange(edit->text(), label);
  });
  return edit;
}

QWidget* SettingsDialog::buildModelPage(const Model& model) {
  const QString name = model.identity().name;
  auto* page = new ModelForm(workspace_.document(), name, [&](const SettingSpec& spec, const QString& label) {
    return rangeField(name + '.' + spec.name, label, "low, high");
  });
  fields_.emplace_back([page, name](Study& study) { page->applyTo(study, name); });
  return page;
}

void SettingsDialog::accept() {
  try {
    workspace_.edit("changing the settings", [this](Study& study, View&) {
      for (const auto& field : fields_) field(study);
    });
    QDialog::accept();
  } catch (const Error& error) {
    problem_->setText(error.message());
  }
}

}  // namespace asnmf
