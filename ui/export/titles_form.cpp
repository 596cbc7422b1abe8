#include <QGridLayout>
#include <QLineEdit>
#include <QToolButton>

#include <array>

#include "core/report/common/figure_edits.h"
#include "ui/export/draft_forms.h"
#include "ui/widgets/controls.h"

namespace asnmf {
namespace {

// One of a figure's titles, and where the user's is kept.
struct TitleField {
  const char* label;
  const char* name;
  const char* help;
  QMap<QString, QString> View::*written;
  Axis Figure::*axis;  // Null for the figure's own title.

  QString key(const Figure& figure) const {
    return axis == nullptr ? figure.name : axisTitleKey(figure, figure.*axis);
  }
  QString textIn(const Figure& figure) const { return axis == nullptr ? figure.title : (figure.*axis).title; }
};

constexpr auto kAxisTitleHelp = "It is used for as long as the axis shows this quantity";
constexpr std::array<TitleField, 3> kTitleFields{
    {{"&Title", "Title", "It stays when the settings change", &View::titles, nullptr},
     {"&X axis", "X axis title", kAxisTitleHelp, &View::xTitles, &Figure::x},
     {"&Y axis", "Y axis title", kAxisTitleHelp, &View::yTitles, &Figure::y}}};

QLineEdit* titleBox(FigureDraft& draft, const TitleField& field) {
  auto* box = described(new QLineEdit, field.name, field.help);
  draft.follow(box, [box, &draft, &field] {
    // Setting the same text would move the cursor.
    if (const QString text = field.textIn(draft.figure()); text != box->text()) box->setText(text);
  });
  QObject::connect(box, &QLineEdit::textEdited, &draft, [&draft, &field](const QString& text) {
    draft.edit([&](View& view) {
      const QString key = field.key(draft.original());
      (view.*field.written)[key] = text;
      if (text == field.textIn(draft.original())) (view.*field.written).remove(key);
    });
  });
  return box;
}

}  // namespace

QWidget* createTitlesForm(FigureDraft& draft) {
  auto* grid = new QGridLayout;
  const auto add = [&](const TitleField& field, int row, int column, int width) {
    QLineEdit* box = titleBox(draft, field);
    grid->addWidget(labelFor(field.label, box), row, column);
    grid->addWidget(box, row, column + 1, 1, width);
  };
  add(kTitleFields[0], 0, 0, 3);
  add(kTitleFields[1], 1, 0, 1);
  add(kTitleFields[2], 1, 2, 1);
  auto* reset = described(new QToolButton, "Reset titles", "Go back to the figure's own three titles");
  reset->setText("Reset");
  grid->addWidget(reset, 0, 4);
  QObject::connect(reset, &QToolButton::clicked, &draft, [&draft] {
    draft.edit([&](View& view) {
      for (const TitleField& field : kTitleFields) (view.*field.written).remove(field.key(draft.original()));
    });
  });
  return paneOf(grid);
}

}  // namespace asnmf
