#pragma once

#include <QPushButton>
#include <QTabWidget>

#include "ui/window/file_actions.h"

namespace asnmf {

// Offers the figures and tables that the page shows, and the study as a whole. Returns at once.
void showExportDialog(Workspace& workspace, FileActions& files, QWidget* page);

// The same for the current tab.
QPushButton* makeExportButton(Workspace& workspace, FileActions& files, QTabWidget& tabs);

}  // namespace asnmf
