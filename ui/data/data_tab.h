#pragma once

#include <QWidget>

#include <vector>

#include "core/report/data/dataset_summary.h"

class QLabel;
class QPushButton;

namespace asnmf {

class FigureView;
class TableView;
class Workspace;

// What the shown dataset holds, and what the import merged or set aside.
class DataTab : public QWidget {
  Q_OBJECT

 public:
  explicit DataTab(Workspace& workspace);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  struct Content {
    Table size;
    Table steps;
    std::vector<Figure> figures;
    QStringList warnings;
    int minimumPerUser = 0;
  };

  void datasetChanged();
  void summarise();
  void showContent(const Content& content);
  void applyFilter();
  void openImportOptions();

  Workspace& workspace_;
  QString name_;  // Of the dataset, which the user can change.
  bool upToDate_ = false;
  int minimumPerUser_ = 0;
  QWidget* banner_;
  QLabel* warning_;
  QPushButton* filter_;
  QPushButton* options_;
  TableView* size_;
  TableView* steps_;
  std::vector<FigureView*> figures_;
};

}  // namespace asnmf
