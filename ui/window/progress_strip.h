#pragma once

#include <QStatusBar>

#include "ui/workspace/workspace.h"

namespace asnmf {

// The status bar: what is under way, how far it is, and Stop.
QStatusBar* makeProgressStrip(Workspace& workspace);

}  // namespace asnmf
