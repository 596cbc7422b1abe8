#pragma once

#include <QBoxLayout>

namespace asnmf {

// Lays out `page` as charts side by side above `below`, with a handle between them whose position is
// remembered under `name`.
void layOutChartPage(QWidget* page, const QString& name, std::initializer_list<QWidget*> charts,
                     QLayout* below, int belowHeight);

}  // namespace asnmf
