#pragma once

#include <QWidget>

#include "ui/workspace/workspace.h"

namespace asnmf {

// By how much the models differ, for whom, and at what cost.
class AnalyseTab : public QWidget {
 public:
  explicit AnalyseTab(Workspace& workspace);
};

}  // namespace asnmf
