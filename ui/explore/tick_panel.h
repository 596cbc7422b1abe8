#pragma once

#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTableView>
#include <QTableWidget>

#include "ui/explore/id_list_model.h"

namespace asnmf {

// Searches the users or items, and keeps those that are ticked with a rating for each.
class TickPanel : public QWidget {
  Q_OBJECT

 public:
  enum class Ticks { Many, One };
  explicit TickPanel(IdKind kind, Ticks ticks = Ticks::Many);

  // Unticks everything. With one tick, that goes to the first match.
  void setDataset(const DatasetPtr& dataset);
  void showRatings(bool shown);
  void toggle(Index id);
  const KnownValues& known() const { return known_; }

 Q_SIGNALS:
  void changed();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void addRow(Index id);
  void untickAll();
  void announce();
  Index tickedAt(int row) const;

  IdKind kind_;
  Ticks ticks_;
  DatasetPtr dataset_;
  RatingScale scale_;
  KnownValues known_;
  IdListModel* matches_;
  QLineEdit* search_;
  QTableView* found_;
  QLabel* count_;
  QPushButton* clear_;
  QTableWidget* ticked_;
};

}  // namespace asnmf
