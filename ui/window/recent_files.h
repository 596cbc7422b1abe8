#pragma once

#include "ui/widgets/dialogs.h"

namespace asnmf {

// The newest first.
QStringList recentFiles();
void rememberFile(const QString& path);

// The file's name and folder, for a button or menu item.
QString recentFileText(const QString& path);

// Asks for one that exists, beside the latest file, and returns at once. An error that `chosen` throws is
// shown.
void choosePath(QWidget* window, const QString& title, Pick pick,
                const std::function<void(const QString&)>& chosen);

}  // namespace asnmf
