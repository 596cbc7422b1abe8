#pragma once

#include <QStringList>

namespace asnmf {

// The newest first.
QStringList recentFiles();
void rememberFile(const QString& path);

// The file's name and folder, for a button or menu item.
QString recentFileText(const QString& path);

}  // namespace asnmf
