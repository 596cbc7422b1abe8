#include "ui/window/variant_dialog.h"

#include <QDialogButtonBox>
#include <QFormLayout>

#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"
#include "ui/window/model_edits.h"

namespace asnmf {
namespace {

QString nameForCopy(const Study& study, const QString& label) {
  for (int number = 2;; ++number) {
    QString name = label + ' ' + QString::number(number);
    if (study.modelOf(name) == nullptr) return name;
  }
}

}  // namespace

VariantDialog::VariantDialog(Workspace& workspace, QWidget* parent, const QString& original, Mode mode)
    : QDialog(parent),
      workspace_(workspace),
      original_(original),
      model_(workspace.study().requireModel(original)),
      mode_(mode),
      name_(described(new QLineEdit, "Variant name", "What the tables and figures call it.")),
      rank_(described(new QSpinBox, "Variant rank", "A rank of its own, whatever the rank slider says.")),
      settings_(new ModelForm(workspace.document(), original)),
      problem_(headingLabel({})) {
  const Study& study = workspace.study();
  const Model::Identity& identity = model_.identity();
  setWindowTitle("Variant of " + identity.label);
  setAttribute(Qt::WA_DeleteOnClose);
  setMinimumWidth(560);
  name_->setText(mode == Mode::Edit ? original : nameForCopy(study, identity.label));
  name_->selectAll();
  rank_->setRange(0, std::numeric_limits<int>::max());
  rank_->setSpecialValueText("As the study");
  const auto variant = std::ranges::find(study.variants, original, &Variant::name);
  if (variant != study.variants.end()) rank_->setValue(variant->rank);

  QDialogButtonBox* buttons = okAndCancel(this);
  settings_->layout()->setContentsMargins(0, 6, 0, 0);
  auto* form = new QFormLayout(this);
  form->addRow(labelFor("&Name", name_), name_);
  form->addRow(labelFor("&Rank", rank_), rank_);
  form->setRowVisible(rank_, identity.usesRank);
  form->addRow(settings_);
  form->addRow(problem_);
  form->addRow(buttons);
}

void VariantDialog::accept() try {
  const QString name = name_->text().simplified();
  workspace_.edit((mode_ == Mode::Edit ? "changing " : "adding ") + name, [&](Study& study, View& view) {
    if (mode_ == Mode::Edit) {
      renameModel(study, view, original_, name);
    } else {
      study.requireFreeName(name);
      study.variants.push_back({name, model_.identity().name});
    }
    for (Variant& variant : study.variants) {
      if (variant.name == name) variant.rank = rank_->value();
    }
    settings_->applyTo(study, name);
  });
  QDialog::accept();
} catch (const Error& error) {
  problem_->setText(error.message());
}

}  // namespace asnmf
