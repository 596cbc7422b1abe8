#pragma once

#include <QWidget>

#include "ui/export/figure_draft.h"

namespace asnmf {

// The forms of the export dialog, and their states in one line. Each follows the draft and edits it.

QWidget* createSizeBox(FigureDraft& draft);

// The title and the axis titles.
QWidget* createTitlesForm(FigureDraft& draft);
QString stateOfTitles(const FigureDraft& draft);

// The ExportStyle. A slide has a size of its own, and so no `fitHeight`.
QWidget* createStyleForm(FigureDraft& draft, QWidget* fitHeight);
QString stateOfStyle(const FigureDraft& draft);

// The models' colours and order.
QWidget* createModelsForm(FigureDraft& draft);
QString stateOfModels(const FigureDraft& draft);

}  // namespace asnmf
