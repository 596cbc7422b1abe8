#include "ui/window/appearance.h"

#include <QActionGroup>
#include <QApplication>
#include <QSettings>
#include <QToolTip>

#include "ui/theme/flat_style.h"
#include "ui/theme/theme.h"

namespace asnmf {
namespace {

const QString kAppearanceKey = "window/appearance";

void applyColours(const QString& appearance) {
  static const bool desktopIsDark = QApplication::palette().window().color().lightnessF() < 0.5;
  const QPalette palette = themePalette(appearance == "dark" || (appearance != "light" && desktopIsDark));
  QApplication::setPalette(palette);
  QToolTip::setPalette(palette);
}

QString rememberedAppearance() {
  return QSettings().value(kAppearanceKey, "desktop").toString();
}

}  // namespace

Appearance::Appearance() {
  applyColours(rememberedAppearance());
  if (qobject_cast<FlatStyle*>(QApplication::style()) == nullptr) QApplication::setStyle(new FlatStyle);
}

void addAppearanceChoices(QMenu& menu) {
  auto* choices = new QActionGroup(&menu);
  for (const auto& [name, text] :
       {std::pair{"desktop", "As the d&esktop"}, {"light", "&Light"}, {"dark", "&Dark"}}) {
    QAction* choice = choices->addAction(menu.addAction(text, &menu, [appearance = QString(name)] {
      QSettings().setValue(kAppearanceKey, appearance);
      applyColours(appearance);
    }));
    choice->setCheckable(true);
    choice->setChecked(rememberedAppearance() == name);
  }
}

}  // namespace asnmf
