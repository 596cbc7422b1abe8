#pragma once

#include <QWidget>

#include "ui/workspace/workspace.h"

namespace asnmf {

// For the main table's columns, rows and number format, and the datasets' names. Returns at once.
void openTableDialog(Workspace& workspace, QWidget* parent);

}  // namespace asnmf
