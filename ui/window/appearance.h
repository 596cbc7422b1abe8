#pragma once

#include <QMenu>

namespace asnmf {

// Applies the remembered choice of the desktop's, light or dark colours, and adds the choices to `menu`.
void addAppearanceChoices(QMenu& menu);

}  // namespace asnmf
