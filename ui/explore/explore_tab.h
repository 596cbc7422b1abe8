#pragma once

#include <QWidget>

#include "ui/workspace/workspace.h"

namespace asnmf {

// Three pages: the models' lists for one user, lists to use and save, and the inside of AS-NMF and SISA.
QWidget* makeExploreTab(Workspace& workspace);

}  // namespace asnmf
