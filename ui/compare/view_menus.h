#pragma once

#include <QMenu>

#include "ui/workspace/workspace.h"

namespace asnmf {

// What Compare scores the models by: the metric, its K, and the paper's sampled protocol.
void addMetricChoices(QMenu& menu, Workspace& workspace);
// What is drawn above the bars.
void addLineChoices(QMenu& menu, Workspace& workspace);

}  // namespace asnmf
