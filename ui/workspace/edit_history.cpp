#include "ui/workspace/edit_history.h"

namespace asnmf {
namespace {

constexpr int kMostSteps = 200;
// A command with this id merges with no other.
constexpr int kSingleEdit = -1;
// Titles are typed a letter at a time. Drags are numbered from 1.
constexpr int kTyping = 0;
const QString kEditingTitles = "editing a figure's titles";

QString nameOfModelEdit(const QStringList& before, const QStringList& after) {
  for (const QString& model : before + after) {
    if (!before.contains(model)) return "adding " + modelLabel(model);
    if (!after.contains(model)) return "removing " + modelLabel(model);
  }
  return "changing the models";
}

QString nameOfStudyEdit(const Study& before, const Study& after) {
  const auto differs = [&](auto field) { return before.*field != after.*field; };
  if (differs(&Study::seen) && after.seen == Seen::Allowed) return "allowing seen items";
  if (differs(&Study::task)) return "changing the task";
  if (differs(&Study::split)) return "changing the split";
  if (differs(&Study::seen)) return "excluding seen items";
  if (differs(&Study::models)) return nameOfModelEdit(before.models, after.models);
  if (differs(&Study::chartRank)) return "changing the rank";
  if (differs(&Study::chartRate) || differs(&Study::rates)) return "changing the training rate";
  if (differs(&Study::validationPercent)) return "changing the validation part";
  if (differs(&Study::tune)) return after.tune ? "turning tuning on" : "turning tuning off";
  if (before.parts.loss != after.parts.loss) return "changing the loss";
  if (differs(&Study::timesFits)) return "timing the models";
  if (differs(&Study::ratingScale)) return "declaring the rating scale";
  return "changing the settings";
}

QString nameOfViewEdit(const View& before, const View& after) {
  const auto differs = [&](auto field) { return before.*field != after.*field; };
  if (differs(&View::metric) || differs(&View::kMetric) || differs(&View::k) || differs(&View::analysed))
    return "changing the metric";
  if (differs(&View::protocol)) return "changing the protocol";
  if (differs(&View::line) || differs(&View::whatIf)) return "changing the line";
  if (differs(&View::focus)) return "changing the focus";
  if (differs(&View::excludedItems)) return "leaving out items";
  if (differs(&View::order)) return "reordering the models";
  if (differs(&View::colours)) return "changing a colour";
  if (differs(&View::style)) return "changing the figures' style";
  if (differs(&View::titles) || differs(&View::xTitles) || differs(&View::yTitles)) return kEditingTitles;
  return "changing the view";
}

class EditStep : public QUndoCommand {
 public:
  EditStep(const QString& name, int gesture, StudyState before, StudyState after,
           const EditHistory::Restore& restore)
      : QUndoCommand(name),
        gesture_(gesture),
        before_(std::move(before)),
        after_(std::move(after)),
        restore_(restore) {}

  int id() const override { return gesture_; }

  bool mergeWith(const QUndoCommand* next) override {
    after_ = static_cast<const EditStep*>(next)->after_;
    setObsolete(before_.study == after_.study && before_.view == after_.view);
    return true;
  }

  void undo() override {
    wasUndone_ = true;
    restore_(before_);
  }

  // The stack also calls this when the step is pushed.
  void redo() override {
    if (wasUndone_) restore_(after_);
  }

 private:
  int gesture_;
  StudyState before_;
  StudyState after_;
  const EditHistory::Restore& restore_;
  bool wasUndone_ = false;
};

}  // namespace

EditHistory::EditHistory(Restore restore) : restore_(std::move(restore)) {
  setUndoLimit(kMostSteps);
}

void EditHistory::record(const QString& name, StudyState before, StudyState after) {
  QString text = !name.isEmpty()               ? name.simplified()
                 : before.study != after.study ? nameOfStudyEdit(before.study, after.study)
                                               : nameOfViewEdit(before.view, after.view);
  const int gesture = drag_ > 0 ? drag_ : text == kEditingTitles ? kTyping : kSingleEdit;
  // A menu would take an ampersand in a name for a mnemonic.
  push(new EditStep(text.replace('&', "&&"), gesture, std::move(before), std::move(after), restore_));
}

}  // namespace asnmf
