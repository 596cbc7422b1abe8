#include "ui/explore/user_field.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QToolButton>

#include <algorithm>

#include "core/base/error.h"
#include "ui/widgets/controls.h"

namespace asnmf {

UserField::UserField()
    : text_(described(new QLineEdit, "User",
                      "A user's id, as in the file. Type part of one to search, and press Enter.")),
      matches_(new IdListModel(IdKind::User, nullptr, this)) {
  auto* completer = new QCompleter(matches_, this);
  completer->setCompletionMode(QCompleter::UnfilteredPopupCompletion);
  // Not the field's own completer, which would be asked before the search has run.
  completer->setWidget(text_);
  text_->setFixedWidth(14 * fontMetrics().averageCharWidth());
  setFocusProxy(text_);
  setToolTip(text_->toolTip());
  layOut(this, inRow({text_}, kTight));
  for (const int by : {-1, 1}) {
    const QString name = by < 0 ? "Previous user" : "Next user";
    auto* button = described(new QToolButton, name, name + ", skipping any who have no test items.");
    button->setArrowType(by < 0 ? Qt::LeftArrow : Qt::RightArrow);
    button->setAutoRepeat(true);
    layout()->addWidget(button);
    connect(button, &QToolButton::clicked, this, [this, by] { step(by); });
  }

  connect(text_, &QLineEdit::textEdited, this, [this, completer](const QString& words) {
    isPicked_ = true;
    matches_->search(words);
    completer->complete();
    // Or Enter would take the first match for an id that does not exist.
    completer->popup()->setCurrentIndex({});
  });
  connect(completer, qOverload<const QString&>(&QCompleter::activated), this, [this](const QString& id) {
    text_->setText(id);
    commit();
  });
  connect(text_, &QLineEdit::editingFinished, this, &UserField::commit);
}

void UserField::setDataset(const DatasetPtr& dataset) {
  dataset_ = dataset;
  matches_->setDataset(dataset);
  user_.reset();
  preferred_.clear();
  isPicked_ = false;
  if (dataset) choose(0);
}

void UserField::prefer(std::vector<Index> users, std::optional<Index> first) {
  preferred_ = std::move(users);
  if (first && !isPicked_) choose(*first);
}

void UserField::commit() {
  if (!dataset_) return;
  const auto before = std::pair(user_, problem_);
  user_.reset();
  problem_.clear();
  try {
    user_ = requireId(*dataset_, IdKind::User, text_->text());
  } catch (const Error& error) {
    problem_ = error.message();
  }
  if (std::pair(user_, problem_) != before) Q_EMIT changed();
}

void UserField::step(int by) {
  isPicked_ = true;
  for (Index user = user_ ? *user_ + by : 0; user >= 0 && user < dataset_->users.size(); user += by) {
    if (preferred_.empty() || std::ranges::binary_search(preferred_, user)) return choose(user);
  }
}

void UserField::choose(Index user) {
  text_->setText(dataset_->users.text(user));
  commit();
}

}  // namespace asnmf
