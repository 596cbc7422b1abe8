#include "ui/window/appearance.h"

#include <QActionGroup>
#include <QApplication>
#include <QSettings>

namespace asnmf {
namespace {

const QString kAppearanceKey = "window/appearance";

QPalette paletteFor(const QString& appearance) {
  // An empty palette resolves to the desktop's.
  if (appearance != "light" && appearance != "dark") return {};
  const bool dark = appearance == "dark";
  const QColor window(dark ? "#383b3f" : "#efefef");
  const QColor text(dark ? "#e8e8e8" : "#101010");
  const QColor muted(dark ? "#9a9da0" : "#707070");
  QPalette palette(window, window);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(role, text);
    palette.setColor(QPalette::Disabled, role, muted);
  }
  palette.setColor(QPalette::PlaceholderText, muted);
  palette.setColor(QPalette::Base, dark ? "#1b1d1f" : "#ffffff");
  palette.setColor(QPalette::AlternateBase, dark ? "#282b2d" : "#f7f7f7");
  palette.setColor(QPalette::Highlight, "#2a7ab8");
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::Link, dark ? "#6cb6f0" : "#0b5cad");
  return palette;
}

}  // namespace

void addAppearanceChoices(QMenu& menu) {
  const QString current = QSettings().value(kAppearanceKey, "desktop").toString();
  if (current != "desktop") QApplication::setPalette(paletteFor(current));
  auto* choices = new QActionGroup(&menu);
  for (const auto& [name, text] :
       {std::pair{"desktop", "D&esktop colours"}, {"light", "&Light"}, {"dark", "&Dark"}}) {
    QAction* choice = choices->addAction(menu.addAction(text, &menu, [appearance = QString(name)] {
      QSettings().setValue(kAppearanceKey, appearance);
      QApplication::setPalette(paletteFor(appearance));
    }));
    choice->setCheckable(true);
    choice->setChecked(current == name);
  }
}

}  // namespace asnmf
