#pragma once

#include "core/figures/report.h"
#include "core/figures/table.h"
#include "core/study/document.h"

namespace asnmf {

// A summary, every table and figure of the study, its methods and its references. Figures carry the user's
// edits; with several datasets their names start with the dataset's.
Report studyReport(const Document& document);

enum class FigureText { Title, XAxis, YAxis };
// Edits the view, for a figure of the comparison that is named without its dataset. Throws Error, listing
// those.
void retitle(Document& document, FigureText which, const QString& figureName, const QString& text);

// Its stability sections alone.
Report stabilityReport(const Document& document);

// The methods section, written from the study's actual settings: one string a paragraph.
QStringList methodsParagraphs(const Document& document);
// The works that it cites.
QStringList citedWorks(const Document& document);

// Both are of the first repeat of the cells that the sliders point at.
Table settingsTable(const Document& document, int dataset);
// What tuning and the quick checks tried and chose.
Table tuningTable(const Document& document, int dataset);

}  // namespace asnmf
