#pragma once

#include <QWidget>

#include "ui/workspace/workspace.h"

namespace asnmf {

// What the shown dataset holds, and what the import merged or set aside.
QWidget* createDataTab(Workspace& workspace, const std::function<void()>& editImport);

}  // namespace asnmf
