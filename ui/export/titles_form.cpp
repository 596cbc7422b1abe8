#include <QFormLayout>
#include <QLineEdit>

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

QLineEdit* titleBox(FigureDraft& draft, const TitleField& field, int part) {
  auto* box = described(new QLineEdit, field.name, field.help);
  draft.follow(box, [box, &draft, &field, part] {
    // Setting the same text would move the cursor.
    const QString text = field.textIn(draft.figure(part));
    if (text == box->text()) return;
    box->setText(text);
    box->home(false);
  });
  QObject::connect(box, &QLineEdit::textEdited, &draft, [&draft, &field, part](const QString& text) {
    draft.edit([&](View& view) {
      const QString key = field.key(draft.original(part));
      (view.*field.written)[key] = text;
      if (text == field.textIn(draft.original(part))) (view.*field.written).remove(key);
    });
  });
  return box;
}

View withoutOwnTitles(const FigureDraft& draft) {
  View view = draft.edits();
  for (int part = 0; part < draft.parts(); ++part) {
    for (const TitleField& field : kTitleFields)
      (view.*field.written).remove(field.key(draft.original(part)));
  }
  return view;
}

}  // namespace

QWidget* createTitlesForm(FigureDraft& draft) {
  auto* form = new QFormLayout;
  for (int part = 0; part < draft.parts(); ++part) {
    if (part > 0) form->addRow(noteLabel(part == 1 ? "Left chart" : "Right chart"));
    for (const TitleField& field : kTitleFields) {
      const auto& plot = draft.original(part).dotPlot;
      const bool hasAxes = !(draft.isSlide() && part == 0) && !(plot && plot->isRanking);
      if (field.axis != nullptr && !hasAxes) continue;
      form->addRow(field.label, titleBox(draft, field, part));
    }
  }
  form->addRow(linkButton("Reset titles", "Go back to the figure's own titles",
                          [&draft] { draft.edit([&](View& view) { view = withoutOwnTitles(draft); }); }));
  return paneOf(form);
}

QString stateOfTitles(const FigureDraft& draft) {
  return withoutOwnTitles(draft) == draft.edits() ? "The usual ones" : "Your own";
}

}  // namespace asnmf
