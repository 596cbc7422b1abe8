#include "ui/window/variant_dialog.h"

#include <QDialogButtonBox>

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
      problem_(problemLabel()) {
  const Study& study = workspace.study();
  const Model::Identity& identity = model_.identity();
  setWindowTitle("Variant of " + identity.label);
  setAttribute(Qt::WA_DeleteOnClose);
  setMinimumWidth(620);
  name_->setText(mode == Mode::Edit ? original : nameForCopy(study, identity.label));
  name_->selectAll();
  rank_->setRange(0, std::numeric_limits<int>::max());
  rank_->setSpecialValueText("As the study");
  const auto variant = std::ranges::find(study.variants, original, &Variant::name);
  if (variant != study.variants.end()) rank_->setValue(variant->rank);

  settings_->layout()->setContentsMargins({});
  QLabel* rankLabel = labelFor("&Rank", rank_);
  setLayout(inColumn({inRow({labelFor("&Name", name_), {name_, 1}, rankLabel, rank_}),
                      {cardOf(inColumn({settings_})), 1},
                      inRow({{problem_, 1}, okAndCancel(this)})}));
  for (QWidget* part : std::initializer_list<QWidget*>{rankLabel, rank_}) part->setVisible(identity.usesRank);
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
