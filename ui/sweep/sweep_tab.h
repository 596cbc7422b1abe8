#pragma once

#include "ui/analyse/answer_page.h"
#include "ui/sweep/sweep_form.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/refresher.h"

namespace asnmf {

// How the results depend on the rank or on a setting.
class SweepTab : public QWidget {
  Q_OBJECT

 public:
  explicit SweepTab(Workspace& workspace);

 private:
  void refresh();

  Workspace& workspace_;
  AnswerPage* page_;
  SweepForm* form_;
  QWidget* metric_;
  Refresher* refresher_;
};

}  // namespace asnmf
