#pragma once

#include <QWidget>

#include "core/data/dataset.h"
#include "ui/workspace/option_wording.h"

namespace asnmf {

// What must be settled before the values or the times can be used.
std::vector<Question> openQuestions(const Dataset& dataset);

// A button for each answer that needs no typing.
class AnswerBar : public QWidget {
  Q_OBJECT

 public:
  AnswerBar();

  void offer(const std::vector<Question>& questions);

 Q_SIGNALS:
  void chosen(const asnmf::Answer& answer);
};

}  // namespace asnmf
