#pragma once

#include <QWidget>

#include "ui/workspace/workspace.h"

namespace asnmf {

// One undo step. Allowing seen items also takes a split by time, where the data have times: no other tests on
// them.
void setSeen(Workspace& workspace, Seen seen);

// Says how many events are repeats, with the button that allows seen items. It takes no room unless they are
// many and still excluded.
QWidget* makeSeenOffer(Workspace& workspace);

}  // namespace asnmf
