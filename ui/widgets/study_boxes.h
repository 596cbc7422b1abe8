#pragma once

#include <QComboBox>

#include "ui/workspace/workspace.h"

namespace asnmf {

// Controls that several tabs share. Each follows the workspace and edits its view.

// For View::focus.
QComboBox* makeFocusBox(Workspace& workspace);
// A labelled metric and its K, for View::analysed.
QWidget* makeAnalysedBoxes(Workspace& workspace);

}  // namespace asnmf
