#include "ui/import/answer_bar.h"

#include <QGridLayout>
#include <QPushButton>

#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"

namespace asnmf {

std::vector<Question> openQuestions(const Dataset& dataset) {
  std::vector<Question> questions;
  for (const auto& [use, question] : {std::pair("Only for predicting ratings: ", dataset.ratingsProblem),
                                      {"Only for a split by time: ", dataset.timeProblem}}) {
    if (!question.isEmpty()) questions.push_back({use + question.cause, question.answers});
  }
  return questions;
}

AnswerBar::AnswerBar() {
  setObjectName("answers");
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins({});
  grid->setAlignment(Qt::AlignLeft);
}

void AnswerBar::offer(const std::vector<Question>& questions) {
  constexpr int kButtonsInRow = 3;
  constexpr int kWidestText = 330;
  // One of them may be the sender.
  for (QPushButton* old : findChildren<QPushButton*>()) {
    old->setParent(nullptr);
    old->deleteLater();
  }
  int count = 0;
  for (const Question& question : questions) {
    for (const Answer& answer : question.answers) {
      if (!answer.isComplete()) continue;
      QStringList words;
      for (const OptionValue& option : answer.options) words << controlAndValue(option);
      const QString text = words.join(", ");
      // The first option tells the answers apart.
      auto* button =
          new QPushButton(withoutMnemonic(fontMetrics().elidedText(text, Qt::ElideRight, kWidestText)));
      button->setAccessibleName(text);
      button->setToolTip(plainToolTip(Question{{}, {answer}}.text(asControl)));
      button->setAutoDefault(false);
      connect(button, &QPushButton::clicked, this, [this, answer] { Q_EMIT chosen(answer); });
      static_cast<QGridLayout*>(layout())->addWidget(button, count / kButtonsInRow, count % kButtonsInRow);
      ++count;
    }
  }
  setVisible(count > 0);
}

}  // namespace asnmf
