#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

#include "ui/widgets/controls.h"
#include "ui/window/study_panel.h"

namespace asnmf {

void addFilterRows(Workspace& workspace, QFormLayout* form) {
  auto* threshold =
      described(new QLineEdit, "Rating threshold",
                "Only ratings of at least this count as interactions. Leave it empty to count all.");
  threshold->setPlaceholderText("Any");
  auto* core = new QHBoxLayout;
  core->setSpacing(4);
  const auto addMinimum = [&](const QString& who) {
    auto* box = described(
        new QSpinBox, "Minimum per " + who,
        QString("Removes %1s with fewer interactions. For a 5-core, enter 5 in both boxes.").arg(who));
    box->setRange(0, std::numeric_limits<int>::max());
    box->setSuffix(" /" + who);
    box->setKeyboardTracking(false);
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    core->addWidget(box, 1);
    return box;
  };
  QSpinBox* perUser = addMinimum("user");
  QSpinBox* perItem = addMinimum("item");
  auto* toAll = described(new QPushButton("Apply to all datasets"), "Apply to all datasets",
                          "Another dataset has other filters. This gives it the ones shown here.");
  form->addRow(labelFor("Rating ≥", threshold), threshold);
  form->addRow(labelFor("k-&core", perUser), core);
  form->addRow(QString(), toAll);

  const auto refresh = [=, &workspace] {
    if (workspace.isEmpty() || workspace.isFiltering()) return;
    const ImportOptions& options = workspace.source().import;
    const QString text = importOption("min-value").get(options);
    if (!threshold->isModified() && threshold->text() != text) threshold->setText(text);
    showValue(perUser, options.minUserInteractions);
    showValue(perItem, options.minItemInteractions);
    form->setRowVisible(threshold, !workspace.dataset() || takesThreshold(*workspace.dataset()));
    form->setRowVisible(toAll, workspace.filtersDiffer());
  };
  const auto apply = [=, &workspace](Workspace::Scope scope) {
    threshold->setModified(false);
    guarded(threshold->window(), [&] {
      ImportOptions typed;
      importOption("min-value").set(typed, threshold->text().trimmed());
      workspace.setFilters({typed.minValue, perUser->value(), perItem->value()}, scope);
    });
    refresh();
  };
  for (QSpinBox* box : {perUser, perItem})
    QObject::connect(box, &QSpinBox::valueChanged, form, [apply] { apply(Workspace::Scope::Shown); });
  QObject::connect(threshold, &QLineEdit::editingFinished, form, [apply, threshold] {
    if (threshold->isModified()) apply(Workspace::Scope::Shown);
  });
  QObject::connect(toAll, &QPushButton::clicked, form, [apply] { apply(Workspace::Scope::All); });
  QObject::connect(&workspace, &Workspace::changed, form, refresh);
  // Queued, so that one reading can take over from another without the old values flashing.
  QObject::connect(&workspace.jobs(), &JobQueue::runningChanged, form, refresh, Qt::QueuedConnection);
}

}  // namespace asnmf
