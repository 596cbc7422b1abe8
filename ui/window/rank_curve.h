#pragma once

#include <QLabel>
#include <QPushButton>

#include "ui/widgets/refresher.h"
#include "ui/workspace/workspace.h"

namespace asnmf {

// AS-NMF's validation score by rank, and what that says of the present rank. It traces the curve in the
// background.
class RankCurve : public QWidget {
 public:
  // The x of a rank, in pixels of this widget.
  using Placement = std::function<double(int rank)>;

  RankCurve(Workspace& workspace, Placement placeOf);

  // Whether it works on the curve.
  bool isTracing() const { return !background_.isIdle(); }

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  struct Untraceable {
    FitRequest request;
    QString message;
  };

  void giveWay();
  bool hasItsTurn() const;
  void refresh();
  void traceIfLacking(const ValidationCurve* curve);
  void showAdvice();
  void takeBetterRank();
  QPolygonF line() const;
  void hover(std::optional<QPointF> position);

  Workspace& workspace_;
  const Placement placeOf_;
  QLabel* advice_;
  QPushButton* take_;
  Refresher* refresher_;
  std::shared_ptr<const ValidationCurve> curve_;
  bool isStale_ = false;  // It is of the study before an edit, and is dimmed until its successor begins.
  int rank_ = 0;          // The slider's, or the chosen one; 0 until that is known.
  int betterRank_ = 0;    // What the link takes.
  std::optional<qsizetype> hovered_;  // A rung.
  std::optional<Untraceable> failure_;
  // Apart from the workspace's jobs, which the user waits for. Last, so that its work ends first.
  JobQueue background_;
};

}  // namespace asnmf
