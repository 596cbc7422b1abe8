#include "ui/window/model_list.h"

#include "core/report/common/compare_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"
#include "ui/window/command_dialog.h"
#include "ui/window/model_edits.h"
#include "ui/window/outside_dialog.h"
#include "ui/window/outside_models.h"
#include "ui/window/settings_dialog.h"
#include "ui/window/variant_dialog.h"

namespace asnmf {

void offerModels(QMenu& menu, Workspace& workspace, QWidget* window) {
  const Study& study = workspace.study();
  for (const Model* model : allModels()) {
    const Model::Identity& identity = model->identity();
    const bool suits = study.suits(*model);
    if (!model->serves(study.task) || (suits && study.models.contains(identity.name))) continue;
    const char* lack = suits                           ? ""
                       : infoOf(study.split).usesTimes ? " (needs seen items allowed)"
                                                       : " (needs a split by time)";
    QAction* item = menu.addAction(swatchOf(workspace.document().colourOf(identity.name)),
                                   identity.label + lack, window, [&workspace, name = identity.name] {
                                     workspace.editStudy([&](Study& edited) { edited.models.append(name); });
                                   });
    item->setToolTip(plainToolTip(identity.gist));
    item->setEnabled(suits);
  }
  menu.addSeparator();
  menu.addAction("Your own &program…", window,
                 [&workspace, window] { (new CommandDialog(workspace, window))->open(); });
  menu.addAction("Your &own scores…", window,
                 [&workspace, window] { (new OutsideDialog(workspace, window))->open(); });
  QMenu* copies = menu.addMenu("A &copy with other settings");
  for (const Model* model : study.knownModels()) {
    if (!study.suits(*model) || model->settingSpecs().empty()) continue;
    const QString name = model->identity().name;
    copies->addAction(withoutMnemonic(modelLabel(name)) + "…", window, [&workspace, window, name] {
      (new VariantDialog(workspace, window, name, VariantDialog::Mode::Duplicate))->open();
    });
  }
  for (QAction* item : menu.actions()) item->setEnabled(item->isEnabled() && workspace.hasAllData());
}

ModelList::ModelList(Workspace& workspace)
    : workspace_(workspace), boxGrid_(new QGridLayout), rowColumn_(new QVBoxLayout) {
  QPushButton* add =
      linkButton("Add your own or a copy", "Adds your own model, or a copy of one with other settings.");
  boxGrid_->setVerticalSpacing(kTight);
  for (const Model* model : allModels()) boxGrid_->addWidget(boxes_[model] = buildBox(*model), 0, 0);
  layOut(this, inColumn({boxGrid_, rowColumn_, add}, 0));

  giveMenu(add, [this](QMenu& menu) { offerModels(menu, workspace_, window()); });
  connect(&workspace, &Workspace::changed, this, &ModelList::refresh);
}

QCheckBox* ModelList::buildBox(const Model& model) {
  const Model::Identity& identity = model.identity();
  auto* box = described(new QCheckBox(identity.label), identity.label, identity.gist);
  box->setIconSize({10, 10});
  connect(box, &QCheckBox::clicked, this, [this, name = identity.name](bool wanted) {
    workspace_.editStudy([&](Study& study) {
      study.models.removeAll(name);
      if (wanted) study.models.append(name);
    });
  });
  return box;
}

QWidget* ModelList::buildRow(const Row& row) {
  const QString label = modelLabel(row.model);
  auto* text = oneLineLabel(row.note.isEmpty() ? label : label + ": " + row.note);
  text->setObjectName("model-row");
  text->setToolTip(plainToolTip(text->text()));
  QPushButton* edit = linkButton("Edit", "Change or remove this.");
  edit->setAccessibleName("Edit " + label);
  giveMenu(edit, [this, model = row.model](QMenu& menu) { fillRowMenu(menu, model); });
  return paneOf(inRow({swatchLabel(row.colour), {text, 1}, edit}, kGap));
}

void ModelList::fillRowMenu(QMenu& menu, const QString& model) {
  if (findModel(model) != nullptr) {
    menu.addAction("&Settings…", this,
                   [=, this] { (new SettingsDialog(workspace_, window(), model))->open(); });
    menu.addAction("Make all &automatic", this, [=, this] {
      workspace_.edit("resetting " + modelLabel(model),
                      [&](Study& study, View&) { study.settings.erase(model); });
    });
    return;
  }
  const auto open = [=, this](VariantDialog::Mode mode) {
    (new VariantDialog(workspace_, window(), model, mode))->open();
  };
  if (const Command* command = workspace_.study().commandOf(model);
      command != nullptr && command->name == model) {
    menu.addAction("&Command and settings…", this,
                   [=, this] { (new CommandDialog(workspace_, window(), model))->open(); });
    if (!command->settings.isEmpty()) {
      menu.addAction("Ranges for &tuning…", this,
                     [=, this] { (new SettingsDialog(workspace_, window(), model))->open(); });
      menu.addAction("&Duplicate…", this, [open] { open(VariantDialog::Mode::Duplicate); });
    }
  } else if (workspace_.study().modelOf(model) != nullptr) {
    menu.addAction("Name and &settings…", this, [open] { open(VariantDialog::Mode::Edit); });
    menu.addAction("&Duplicate…", this, [open] { open(VariantDialog::Mode::Duplicate); });
  } else {
    menu.addAction("Re&name…", this, [=, this] { askToRenameOutsideModel(workspace_, window(), model); });
    menu.addAction("Score &files…", this,
                   [=, this] { (new OutsideDialog(workspace_, window(), {.name = model}))->open(); });
  }
  menu.addAction("&Remove", this, [=, this] {
    workspace_.edit("removing " + model, [&](Study& study, View& view) { removeModel(study, view, model); });
  });
}

void ModelList::layOutBoxes(const Study& study) {
  std::vector<const Model*> suited = allModels();
  std::erase_if(suited, [&](const Model* model) { return !study.suits(*model); });
  if (std::exchange(laidOut_, suited) == suited) return;
  for (int position = 0; const Model* model : allModels()) {
    QCheckBox* box = boxes_.at(model);
    boxGrid_->removeWidget(box);
    box->setVisible(study.suits(*model));
    if (!study.suits(*model)) continue;
    boxGrid_->addWidget(box, position / 2, position % 2);
    ++position;
  }
}

std::vector<ModelList::Row> ModelList::wantedRows() const {
  const Document& document = workspace_.document();
  const Study& study = document.study;
  std::vector<Row> rows;
  for (const QString& model : study.builtInModels()) {
    QString note = fixedSettingsOf(study, model);
    if (note.isEmpty() && findModel(model) != nullptr) continue;
    if (note.isEmpty() && study.modelOf(model)->identity().name == model)
      note = study.commandOf(model)->line();
    if (note.isEmpty()) note = "same as " + modelLabel(study.modelOf(model)->identity().name);
    rows.push_back({model, document.colourOf(model), note});
  }
  const QStringList compared = study.allModelNames(document.view.dataset);
  for (const OutsideScores& scores : study.outside) {
    if (std::ranges::count(rows, scores.name, &Row::model) > 0) continue;
    rows.push_back({scores.name, document.colourOf(scores.name),
                    compared.contains(scores.name) ? "" : "no scores for this split"});
  }
  return rows;
}

void ModelList::refresh() {
  if (workspace_.isEmpty()) return;
  const Study& study = workspace_.study();
  for (const auto& [model, box] : boxes_) {
    box->setChecked(study.models.contains(model->identity().name));
    box->setIcon(swatchOf(workspace_.document().colourOf(model->identity().name)));
  }
  layOutBoxes(study);
  if (const std::vector<Row> wanted = wantedRows(); std::exchange(rows_, wanted) == wanted) return;
  while (rowColumn_->count() > 0) delete rowColumn_->itemAt(0)->widget();
  for (const Row& row : rows_) rowColumn_->addWidget(buildRow(row));
}

}  // namespace asnmf
