#pragma once

#include <QComboBox>

#include "ui/tables/table_view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/refresher.h"
#include "ui/workspace/workspace.h"

namespace asnmf {

// One of the comparison's tables, with its controls beside it.
class TablePane : public QWidget {
 public:
  explicit TablePane(Workspace& workspace);

 private:
  void refreshKinds();
  void refresh();

  Workspace& workspace_;
  TableView* table_;
  QComboBox* kind_;
  QWidget* focus_;
  QWidget* options_;
  Refresher* refresher_;
};

}  // namespace asnmf
