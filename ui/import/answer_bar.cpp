#include "ui/import/answer_bar.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QMap>
#include <QRegularExpression>

#include <algorithm>

#include "core/base/text.h"
#include "core/io/options/import_options.h"
#include "ui/widgets/controls.h"

namespace asnmf {
namespace {

constexpr int kAnswersInRow = 4;

// A button whose text wraps, with a note below it.
class AnswerButton : public QPushButton {
 public:
  AnswerButton(const QString& title, const QString& note) {
    setAutoDefault(false);
    QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
    QBoxLayout* lines = inColumn({plainLabel(title)}, 0);
    if (!note.isEmpty()) lines->addWidget(noteLabel(note));
    lines->addStretch();
    layOut(this, lines, {kGap + kTight, kGap, kGap, kGap});
  }

  QSize sizeHint() const override { return layout()->totalSizeHint(); }
  QSize minimumSizeHint() const override { return layout()->totalMinimumSize(); }
};

QString firstOptionOf(const Answer& answer) {
  return answer.options.front().name;
}

bool namesOneColumn(const Answer& answer) {
  return answer.options.size() == 1 && firstOptionOf(answer).endsWith("-column");
}

// "If each row is a user, use" gives "Each row is a user", and "Use" nothing.
QString claimOf(const Answer& answer) {
  static const QRegularExpression frame("^(If|To) |^Use$|^For the \\w+, use$|,? (use|with)$");
  const QString claim = QString(answer.before).remove(frame);
  return claim == "so" ? "Yes" : claim == "not" ? "No" : capitalised(claim);
}

QString valueIn(const Answer& answer) {
  const QString value = answer.options.front().value.value_or(QString());
  return value == kNone ? "None" : labelOfChoice(importOption(firstOptionOf(answer)).choices, value);
}

QString optionsIn(const Answer& answer) {
  QStringList words;
  for (const OptionValue& option : answer.options) words << controlAndValue(option);
  // A list without spaces would not wrap.
  return words.join("; ").replace(',', ", ");
}

}  // namespace

std::vector<Question> openQuestions(const Dataset& dataset) {
  std::vector<Question> questions;
  for (const auto& [use, question] : {std::pair("Only for predicting ratings: ", dataset.ratingsProblem),
                                      {"Only for a split by time: ", dataset.timeProblem}}) {
    if (!question.isEmpty()) questions.push_back({use + question.cause, question.answers});
  }
  return questions;
}

QString headlineOf(const Question& question) {
  static const QMap<QString, QString> byOption{{"member", "Which file holds the data?"},
                                               {"sheet", "Which sheet holds the data?"},
                                               {"header", "Is the first row a header?"},
                                               {"layout", "What does one row hold?"},
                                               {"user-column", "Which column holds the users?"},
                                               {"item-column", "Which column holds the items?"},
                                               {"value-column", "Which column holds the ratings or counts?"},
                                               {"time-column", "Which column holds the times?"},
                                               {"ignore-columns", "Should this be left out?"},
                                               {"fill-down", "Does an empty cell repeat the one above?"},
                                               {"namesakes", "Do equal names mean the same?"},
                                               {"missing", "Does this mark a missing entry?"},
                                               {"date-order", "How are the dates written?"},
                                               {"zeros", "What does a 0 mean?"},
                                               {"keep", "Which rows count?"},
                                               {"keep-stray-quotes", "Is this quote part of the text?"},
                                               {"skip-untimed", "Should rows without a time be left out?"},
                                               {"skip-bad-rows", "What about rows that cannot be read?"}};
  // Any other ending belongs to a refusal of the option's value.
  if (question.answers.empty() || question.answers.front().after != ".") return {};
  const Answer& first = question.answers.front();
  const bool asksForBothIds = first.options.size() > 1 && !first.isComplete();
  return byOption.value(asksForBothIds ? "layout" : firstOptionOf(first));
}

Question firstPartOf(Question question) {
  if (headlineOf(question).isEmpty() || !namesOneColumn(question.answers.front())) return question;
  const QString asked = firstOptionOf(question.answers.front());
  const auto isCandidate = [&](const Answer& answer) {
    return namesOneColumn(answer) && firstOptionOf(answer) == asked && answer.isComplete();
  };
  const bool areFew = std::ranges::count_if(question.answers, isCandidate) <= kAnswersInRow;
  std::erase_if(question.answers, [&](const Answer& answer) {
    return namesOneColumn(answer) && !(areFew && isCandidate(answer));
  });
  if (std::ranges::none_of(question.answers, isCandidate))
    question.cause += " Choose it with the button above that column.";
  return question;
}

AnswerBar::AnswerBar() : grid_(new QGridLayout) {
  setObjectName("answers");
  layOut(this, grid_);
  for (int column = 0; column < kAnswersInRow; ++column) grid_->setColumnStretch(column, 1);
}

void AnswerBar::offer(const Question& question) {
  // One of them may be the sender.
  for (QWidget* old : findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
    old->setParent(nullptr);
    old->deleteLater();
  }
  int place = 0;
  const auto add = [&](QWidget* widget, int width = 1) {
    grid_->addWidget(widget, place / kAnswersInRow, place % kAnswersInRow, 1, width);
    widget->show();
    if (place == 0) setFocusProxy(widget);
    place += width;
  };
  for (auto first = question.answers.begin(); first != question.answers.end();) {
    const std::span alternatives(
        first, std::find_if(first, question.answers.end(),
                            [&](const Answer& answer) { return answer.before != first->before; }));
    if (place == 0 && first->isComplete() && firstOptionOf(*first) == "keep") {
      add(tickBoxesOf(alternatives), kAnswersInRow);
    } else {
      for (const Answer& answer : alternatives) add(buttonFor(answer, alternatives.size() > 1));
    }
    first += std::ssize(alternatives);
  }
  setVisible(place > 0);
}

QWidget* AnswerBar::buttonFor(const Answer& answer, bool isAlternative) {
  const QString sentence = Question{{}, {answer}}.text(asControl);
  const QString claim = claimOf(answer);
  auto* button = !answer.isComplete()               ? new AnswerButton(sentence, {})
                 : isAlternative || claim.isEmpty() ? new AnswerButton(valueIn(answer), claim)
                                                    : new AnswerButton(claim, optionsIn(answer));
  connect(button, &QPushButton::clicked, this, [this, answer] { Q_EMIT chosen(answer); });
  return described(button, optionsIn(answer), sentence);
}

// Filters on one column add up, so any number of them make one answer.
QWidget* AnswerBar::tickBoxesOf(std::span<const Answer> filters) {
  auto* boxes = new QGridLayout;
  QWidget* pane = paneOf(boxes);
  const auto ticked = [pane, answers = std::vector(filters.begin(), filters.end())] {
    Answer all;
    const QList<QCheckBox*> ticks = pane->findChildren<QCheckBox*>();
    for (qsizetype index = 0; index < ticks.size(); ++index) {
      if (ticks[index]->isChecked())
        std::ranges::copy(answers[index].options, std::back_inserter(all.options));
    }
    return all;
  };
  QPushButton* keep = actionButton("&Keep the ticked rows", "Only the rows with a ticked value are read",
                                   [this, ticked] { Q_EMIT chosen(ticked()); });
  keep->setEnabled(false);
  int place = 0;
  for (const Answer& answer : filters) {
    const QString value = RowFilter::fromText(valueIn(answer)).values.front().simplified();
    auto* box = described(new QCheckBox(value.isEmpty() ? "(empty)" : withoutMnemonic(value)),
                          optionsIn(answer), optionsIn(answer));
    box->setMinimumWidth(kPad);
    connect(box, &QCheckBox::toggled, keep, [keep, ticked] { keep->setEnabled(!ticked().options.empty()); });
    boxes->addWidget(box, place / kAnswersInRow, place % kAnswersInRow);
    if (place++ == 0) pane->setFocusProxy(box);
  }
  boxes->setHorizontalSpacing(kPad);
  boxes->addWidget(keep, 0, kAnswersInRow, Qt::AlignLeft);
  boxes->setColumnStretch(kAnswersInRow, 1);
  return pane;
}

}  // namespace asnmf
