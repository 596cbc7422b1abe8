#pragma once

#include <QWidget>

#include "ui/workspace/workspace.h"

namespace asnmf {

// One of the comparison's tables, with its controls beside it.
QWidget* createTablePane(Workspace& workspace);

}  // namespace asnmf
