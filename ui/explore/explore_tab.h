#pragma once

#include <QWidget>

#include "ui/workspace/workspace.h"

namespace asnmf {

// Recommendations for known and new users, a new item, the factors, convergence, forgetting, and files.
QWidget* makeExploreTab(Workspace& workspace);

}  // namespace asnmf
