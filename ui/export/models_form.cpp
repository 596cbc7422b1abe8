#include <QColorDialog>
#include <QListWidget>

#include <algorithm>

#include "core/report/common/figure_edits.h"
#include "ui/charts/chart_theme.h"
#include "ui/export/draft_forms.h"
#include "ui/widgets/controls.h"

namespace asnmf {
namespace {

struct ModelLook {
  QString label;
  QColor colour;
};

// That of the model's first row or series.
ModelLook lookOf(const Figure& figure, const QString& model) {
  if (const auto& plot = figure.dotPlot) {
    const auto row = std::ranges::find(plot->rows, model, &DotPlot::Row::model);
    if (row != plot->rows.end()) return {row->label, ChartTheme().colourOf(row->colour)};
  }
  const auto series = std::ranges::find(figure.series, model, &Series::model);
  return {series->name, ChartTheme().colourOf(series->colour)};
}

QString currentModel(const QListWidget* list) {
  return list->currentIndex().data(Qt::UserRole).toString();
}

void listModels(QListWidget* list, const Figure& figure) {
  const QString current = currentModel(list);
  const QStringList models = modelsOf(figure);
  list->clear();
  for (const QString& model : models) {
    const ModelLook look = lookOf(figure, model);
    const QPixmap swatch = swatchOf(look.colour.name());
    QIcon icon(swatch);
    icon.addPixmap(swatch, QIcon::Selected);  // Or selecting it would tint it.
    (new QListWidgetItem(icon, look.label, list))->setData(Qt::UserRole, model);
  }
  list->setCurrentRow(std::max(0, static_cast<int>(models.indexOf(current))));
}

}  // namespace

QWidget* createModelsForm(FigureDraft& draft) {
  auto* form = new QWidget;
  auto* list =
      described(new QListWidget, "Models", "A model's colour and place are the same in every figure");
  list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  list->setFixedHeight(10 * list->fontMetrics().height());
  list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  const auto moveBy = [&draft, list](int step) {
    QStringList order = modelsOf(draft.figure());
    order.move(list->currentRow(), list->currentRow() + step);
    draft.setOrder(order);
  };
  const auto chooseColour = [&draft, list, form] {
    const QString model = currentModel(list);
    if (model.isEmpty()) return;
    auto* dialog = new QColorDialog(lookOf(draft.figure(), model).colour, form);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QColorDialog::colorSelected, &draft, [&draft, model](const QColor& chosen) {
      draft.edit([&](View& view) { view.colours[model] = chosen.name().toUpper(); });
    });
    dialog->open();
  };
  QWidget* up = actionButton("Move &up", "Put this model earlier", [moveBy] { moveBy(-1); });
  QWidget* down = actionButton("Move do&wn", "Put this model later", [moveBy] { moveBy(1); });
  QWidget* colour = actionButton("Colou&r…", "Choose this model's colour", chooseColour);
  QWidget* reset = actionButton("R&eset", "Go back to these models' usual colours and order",
                                [&draft] { draft.resetColoursAndOrder(); });
  reset->setAccessibleName("Reset models");
  layOut(form, inColumn({list, inRow({up, down}), inRow({colour, reset})}));

  // A ranking goes by its values.
  const auto& plot = draft.original().dotPlot;
  for (QWidget* move : {up, down}) move->setVisible(!plot || !plot->isRanking);

  const auto enableMoves = [list, up, down] {
    up->setEnabled(list->currentRow() > 0);
    down->setEnabled(list->currentRow() + 1 < list->count());
  };
  QObject::connect(list, &QListWidget::itemDoubleClicked, &draft, chooseColour);
  QObject::connect(list, &QListWidget::currentRowChanged, &draft, enableMoves);
  draft.follow(form, [&draft, list, enableMoves] {
    listModels(list, draft.figure());
    enableMoves();
  });
  return form;
}

QString stateOfModels(const FigureDraft& draft) {
  return draft.edits().colours.isEmpty() && draft.edits().order.isEmpty() ? "The usual ones" : "Your own";
}

}  // namespace asnmf
