#pragma once

#include <QWidget>

#include <functional>

#include "ui/widgets/dialogs.h"

namespace asnmf {

// Asks for one that exists, and returns at once. An error that `chosen` throws is shown.
void choosePath(QWidget* window, const QString& title, Pick pick,
                const std::function<void(const QString&)>& chosen);

}  // namespace asnmf
