#pragma once

#include <QFormLayout>

#include "ui/window/file_actions.h"

namespace asnmf {

// The side panel's head: the dataset's name and size, and Open.
QWidget* makeDatasetHeader(Workspace& workspace, FileActions& files);
// Its folded groups: the filters, the task and the split; and the models and their tuning.
QWidget* makeStudyFolds(Workspace& workspace);
// In their place for Parts: the loss, and how the matrix was read.
QWidget* makeMatrixRows(Workspace& workspace, FileActions& files);

// The rows for the shown dataset's rating threshold and k-core filter.
void addFilterRows(Workspace& workspace, QFormLayout* form);
// Those for the kind of split, its training rates and the size of its validation part.
void addSplitRows(Workspace& workspace, QFormLayout* form);

}  // namespace asnmf
