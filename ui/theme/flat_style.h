#pragma once

#include <QProxyStyle>
#include <QStyleOption>

namespace asnmf {

// The property that gives a push button the accent, as a dialog's default button has.
inline constexpr const char* kPrimaryProperty = "primary";

// Fusion's behaviour, drawn flat from the palette of themePalette(). A flat push button is a link, and a tab
// bar in document mode is a row of pills.
class FlatStyle : public QProxyStyle {
  Q_OBJECT

 public:
  FlatStyle() : QProxyStyle("Fusion") {}

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override;
  void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                   const QWidget* widget) const override;
  void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                          const QWidget* widget) const override;
  QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                         const QWidget* widget) const override;
  QRect subElementRect(SubElement element, const QStyleOption* option, const QWidget* widget) const override;
  int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override;
  QIcon standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const override;
  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* returned) const override;

 private:
  void drawButtonLabel(QStyleOptionButton button, QPainter& painter, const QWidget* widget) const;
  void drawSlider(const QStyleOptionComplex& slider, QPainter& painter, const QWidget* widget) const;
};

}  // namespace asnmf
