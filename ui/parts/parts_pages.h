#pragma once

#include <QLabel>

#include "core/report/compare/ranking.h"
#include "ui/export/figure_view.h"
#include "ui/widgets/empty_page.h"
#include "ui/widgets/refresher.h"
#include "ui/workspace/workspace.h"

class QBoxLayout;

namespace asnmf {

// A tab of a study of parts: an answer on a card, and its figures below. While new results are computed, the
// last ones stay.
class PartsPage : public QWidget {
 public:
  using Find = std::function<Outcome(const Document&)>;
  using Draw = std::function<Figure(const Document&)>;

  // A later figure gets more of the height.
  PartsPage(Workspace& workspace, Find find, const std::vector<Draw>& figures);

 protected:
  // Called only while a study of parts is shown.
  virtual void refresh();
  // Beside the answer.
  void addControl(QWidget* control);
  // With an empty sentence, the page shows its content again.
  void offer(const QString& sentence, const QString& button = {}, std::function<void()> action = {});

  Workspace& workspace_;
  Refresher* refresher_;
  QBoxLayout* column_;

 private:
  Find find_;
  std::vector<std::pair<FigureView*, Draw>> figures_;
  QLabel* headline_;
  QLabel* detail_;
  QBoxLayout* controls_;
  QWidget* content_;
  EmptyPage* empty_ = new EmptyPage;
};

QWidget* makePartsPage(Workspace& workspace);
QWidget* makeSamplesPage(Workspace& workspace);
QWidget* makeRankPage(Workspace& workspace);
QWidget* makeAccuracyPage(Workspace& workspace);

}  // namespace asnmf
