#pragma once

#include "core/study/view.h"

namespace asnmf {

// The figure with the user's titles, colours, order and value labels. Doing it again changes nothing.
Figure edited(Figure figure, const View& view);

// Into View::xTitles and View::yTitles: "NAME|DEFAULT TITLE". A title written for one quantity thus never
// labels another.
QString axisTitleKey(const Figure& figure, const Axis& axis);

// Each once, as they first appear.
QStringList modelsOf(const Figure& figure);

// `all`, with those of `some` in their new order and every other in its place.
QStringList reordered(QStringList all, const QStringList& some);

// `view` with the style, titles, colours and order of `edits`.
View withFigureEdits(View view, const View& edits);

}  // namespace asnmf
