#include "ui/widgets/chart_page.h"

#include <QSplitter>

#include "ui/widgets/controls.h"

namespace asnmf {

void layOutChartPage(QWidget* page, const QString& name, std::initializer_list<QWidget*> charts,
                     QLayout* below, int belowHeight) {
  auto* row = new QHBoxLayout;
  for (QWidget* chart : charts) row->addWidget(chart, 1);
  auto* splitter = new QSplitter(Qt::Vertical);
  for (QLayout* part : {static_cast<QLayout*>(row), below}) splitter->addWidget(paneOf(part));
  splitter->setObjectName(name + "Splitter");
  splitter->setChildrenCollapsible(false);
  splitter->setStretchFactor(0, 1);
  splitter->setSizes({370, belowHeight});
  auto* layout = new QVBoxLayout(page);
  layout->setContentsMargins({});
  layout->addWidget(splitter);
}

}  // namespace asnmf
