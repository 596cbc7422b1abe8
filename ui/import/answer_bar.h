#pragma once

#include <QWidget>

#include <span>

#include "core/data/dataset.h"
#include "ui/workspace/option_wording.h"

class QGridLayout;

namespace asnmf {

// What must be settled before the values or the times can be used.
std::vector<Question> openQuestions(const Dataset& dataset);

// The question in a few words, or else nothing.
QString headlineOf(const Question& question);
// Of a question about several columns, the part about the first. Too many candidates are left to the table.
Question firstPartOf(Question question);

// The answers to one question, each written out in full on a button.
class AnswerBar : public QWidget {
  Q_OBJECT

 public:
  AnswerBar();

  void offer(const Question& question);

 Q_SIGNALS:
  // An answer that is not complete leaves the value of its first option to the user.
  void chosen(const asnmf::Answer& answer);

 private:
  QWidget* buttonFor(const Answer& answer, bool isAlternative);
  QWidget* tickBoxesOf(std::span<const Answer> filters);

  QGridLayout* grid_;
};

}  // namespace asnmf
