#pragma once

#include <QFormLayout>

#include "ui/window/file_actions.h"

namespace asnmf {

// The dataset and its filters, the task, the split and the models.
QWidget* makeStudyPanel(Workspace& workspace, FileActions& files);

// Its rows for the shown dataset's rating threshold and k-core filter.
void addFilterRows(Workspace& workspace, QFormLayout* form);
// Those for the kind of split, its training rates and the size of its validation part.
void addSplitRows(Workspace& workspace, QFormLayout* form);

}  // namespace asnmf
