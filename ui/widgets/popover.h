#pragma once

#include <QWidget>

namespace asnmf {

// Shows `content` beside `anchor`, within its window, until Esc or a click elsewhere deletes it. The content
// gives the width, and scrolls if the window is too low.
void showPopover(QWidget* anchor, QWidget* content);

}  // namespace asnmf
