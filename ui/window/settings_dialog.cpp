#include "ui/window/settings_dialog.h"

#include <QDialogButtonBox>
#include <QSpinBox>
#include <QTabWidget>

#include "core/study/parse_options.h"
#include "ui/widgets/controls.h"

namespace asnmf {

SettingsDialog::SettingsDialog(Workspace& workspace, QWidget* parent)
    : QDialog(parent), workspace_(workspace), problem_(headingLabel({})) {
  setWindowTitle("Settings");
  setAttribute(Qt::WA_DeleteOnClose);
  setMinimumWidth(520);
  auto* pages = new QTabWidget;
  pages->setAccessibleName("Settings pages");
  pages->addTab(buildStudyPage(), "Study");
  for (const Model* model : allModels()) {
    if (!model->settingSpecs().empty()) pages->addTab(buildModelPage(*model), model->identity().label);
  }
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  connect(buttons, &QDialogButtonBox::accepted, this, &SettingsDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &SettingsDialog::reject);
  auto* layout = new QVBoxLayout(this);
  layout->addWidget(pages);
  layout->addWidget(problem_);
  layout->addWidget(buttons);
}

QWidget* SettingsDialog::buildStudyPage() {
  auto* page = new QWidget;
  auto* form = new QFormLayout(page);
  const auto addList = [&](const QString& label, const QString& help, std::vector<int> Study::*list) {
    QStringList values;
    for (const int value : workspace_.study().*list) values.append(QString::number(value));
    auto* edit = described(new QLineEdit(values.join(", ")), label, help);
    form->addRow(labelFor(label, edit), edit);
    fields_.emplace_back([=](Study& study) { study.*list = parseWholeNumbers(edit->text(), label); });
  };
  const auto addNumber = [&](const QString& label, const QString& help, int Study::*number, int lowest,
                             int highest) {
    auto* box = described(new QSpinBox, label, help);
    box->setRange(lowest, highest);
    box->setValue(workspace_.study().*number);
    form->addRow(labelFor(label, box), box);
    fields_.emplace_back([=](Study& study) { study.*number = box->value(); });
  };
  addList("Training rates (%)", "The groups of the chart against rate, separated by commas.", &Study::rates);
  addList("List lengths K", "The groups of the chart against K, separated by commas.", &Study::ks);
  addNumber("Repeats", "How many seeds each result is averaged over. Intervals need at least two.",
            &Study::repeats, 1, kMostRepeats);
  addNumber("Seed", "Repeat j uses this seed plus j for the split, the negatives and the models.",
            &Study::seed, 0, kLargestSeed);
  return page;
}

QWidget* SettingsDialog::buildModelPage(const Model& model) {
  const Group shown = workspace_.document().shownGroup();
  const CellResult* cell = workspace_.results().current(
      Study::cellKey(model.identity().name, shown.rate, shown.rank, workspace_.study().seed));
  auto* page = new QWidget;
  auto* form = new QFormLayout(page);
  form->addRow(
      plainLabel(model.identity().description + " An empty field is derived from the training data."));
  for (const SettingSpec& spec : model.settingSpecs()) {
    addSetting(form, model, spec, cell != nullptr ? cell->settings.value(spec.name) : QVariant());
  }
  return page;
}

void SettingsDialog::addSetting(QFormLayout* form, const Model& model, const SettingSpec& spec,
                                const QVariant& resolved) {
  const QString name = model.identity().name;
  const QVariant chosen = workspace_.study().settingsOf(name).value(spec.name);
  QString automatic = "Automatic";
  if (resolved.isValid() && !chosen.isValid()) automatic += QString(" (now %1)").arg(resolved.toString());
  QWidget* field = nullptr;
  std::function<QString()> text;
  if (spec.kind == SettingSpec::Kind::Choice) {
    auto* box = new QComboBox;
    box->addItems(QStringList{automatic} + spec.choices);
    box->setCurrentIndex(1 + static_cast<int>(spec.choices.indexOf(chosen.toString())));
    text = [box] { return box->currentIndex() > 0 ? box->currentText() : QString(); };
    field = box;
  } else {
    auto* edit = new QLineEdit(chosen.toString());
    edit->setPlaceholderText(automatic);
    text = [edit] { return edit->text().trimmed(); };
    field = edit;
  }
  describeWidget(field, model.identity().label + ' ' + spec.label, spec.help);
  form->addRow(labelFor(spec.label, field), field);
  fields_.emplace_back([name, spec, text](Study& study) {
    Settings& settings = study.settings[name];
    settings.remove(spec.name);
    if (!text().isEmpty()) settings[spec.name] = parseSetting(spec, text());
    if (settings.isEmpty()) study.settings.erase(name);
  });
}

void SettingsDialog::accept() {
  try {
    workspace_.editStudy([this](Study& study) {
      for (const auto& field : fields_) field(study);
    });
    QDialog::accept();
  } catch (const Error& error) {
    problem_->setText(error.message());
  }
}

}  // namespace asnmf
