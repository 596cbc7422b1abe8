#pragma once

#include <QWidget>

#include "ui/export/figure_draft.h"

namespace asnmf {

// The forms of the export dialog. Each follows the draft and edits it.

QWidget* createTitlesForm(FigureDraft& draft);                     // The title and the axis titles.
QWidget* createStyleForm(FigureDraft& draft, QWidget* fitHeight);  // The ExportStyle.
QWidget* createModelsForm(FigureDraft& draft);                     // The models' colours and order.

}  // namespace asnmf
