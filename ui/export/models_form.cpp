#include "ui/export/models_form.h"

#include <QColorDialog>
#include <QGridLayout>
#include <QListWidget>
#include <QPushButton>

#include <algorithm>

#include "core/report/common/figure_edits.h"
#include "ui/charts/chart_theme.h"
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

}  // namespace

ModelsForm::ModelsForm(FigureDraft& draft)
    : draft_(draft),
      list_(described(new QListWidget, "Models", "A model's colour and place are the same in every figure")) {
  list_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  auto* grid = new QGridLayout(this);
  grid->addWidget(list_, 0, 0, 1, 2);
  const auto addButton = [&](const QString& text, const QString& name, const QString& help, int row,
                             int column, auto action) {
    auto* button = described(new QPushButton(text), name, help);
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, action);
    grid->addWidget(button, row, column);
    return button;
  };
  up_ = addButton("Move &up", "Move up", "Put this model earlier", 1, 0, [this] { moveCurrent(-1); });
  down_ = addButton("Move do&wn", "Move down", "Put this model later", 1, 1, [this] { moveCurrent(1); });
  addButton("Colou&r…", "Colour", "Choose this model's colour", 2, 0, [this] { chooseColour(); });
  addButton("R&eset", "Reset models", "Go back to these models' usual colours and order", 2, 1,
            [this] { draft_.resetColoursAndOrder(); });
  connect(list_, &QListWidget::itemDoubleClicked, this, &ModelsForm::chooseColour);
  connect(list_, &QListWidget::currentRowChanged, this, &ModelsForm::enableButtons);
  connect(&draft_, &FigureDraft::changed, this, &ModelsForm::showModels);
  showModels();
}

void ModelsForm::showModels() {
  const QString current = models_.value(list_->currentRow());
  const Figure figure = draft_.figure();
  models_ = modelsOf(figure);
  list_->clear();
  for (const QString& model : models_) {
    const ModelLook look = lookOf(figure, model);
    QPixmap swatch(14, 14);
    swatch.fill(look.colour);
    QIcon icon(swatch);
    icon.addPixmap(swatch, QIcon::Selected);  // Or selecting it would tint it.
    list_->addItem(new QListWidgetItem(icon, look.label));
  }
  list_->setCurrentRow(std::max(0, static_cast<int>(models_.indexOf(current))));
  enableButtons();
}

void ModelsForm::enableButtons() {
  up_->setEnabled(list_->currentRow() > 0);
  down_->setEnabled(list_->currentRow() + 1 < list_->count());
}

void ModelsForm::moveCurrent(int step) {
  QStringList order = models_;
  order.move(list_->currentRow(), list_->currentRow() + step);
  draft_.setOrder(order);
}

void ModelsForm::chooseColour() {
  const QString model = models_.value(list_->currentRow());
  if (model.isEmpty()) return;
  auto* dialog = new QColorDialog(lookOf(draft_.figure(), model).colour, this);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &QColorDialog::colorSelected, this, [this, model](const QColor& colour) {
    draft_.edit([&](View& view) { view.colours[model] = colour.name().toUpper(); });
  });
  dialog->open();
}

}  // namespace asnmf
