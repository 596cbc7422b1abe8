#pragma once

#include <QLabel>

#include "core/explore/list_tables.h"
#include "ui/tables/table_view.h"

namespace asnmf {

// One list, and below it the factors behind the selected entry.
class ListView : public QWidget {
 public:
  ListView();
  void setList(const ExplainedList& list);

 private:
  void showReason(int row);

  TableView* table_;
  QLabel* reason_;
  QStringList reasons_;
};

}  // namespace asnmf
