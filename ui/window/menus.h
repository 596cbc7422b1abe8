#pragma once

#include <QMainWindow>
#include <QTabWidget>

#include "ui/window/file_actions.h"

namespace asnmf {

void buildMenus(QMainWindow& window, Workspace& workspace, FileActions& files, QTabWidget& tabs);

}  // namespace asnmf
