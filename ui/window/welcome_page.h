#pragma once

#include "ui/window/file_actions.h"

namespace asnmf {

// The first screen: what the program does, and the ways to begin.
QWidget* makeWelcomePage(FileActions& files, QWidget* progress);

}  // namespace asnmf
