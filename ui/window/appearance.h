#pragma once

#include <QMenu>

namespace asnmf {

// Gives the application its style and the remembered colours. Make it before any control.
struct Appearance {
  Appearance();
};

// Light, dark, or whichever the desktop is.
void addAppearanceChoices(QMenu& menu);

}  // namespace asnmf
