#include "ui/theme/flat_style.h"

#include <QGuiApplication>
#include <QStyleOption>
#include <QWidget>

#include "ui/theme/theme.h"

namespace asnmf {
namespace {

constexpr int kHandleDiameter = 16;

QColor colourIn(const QStyleOption& option, QPalette::ColorRole role) {
  return option.palette.color((option.state & QStyle::State_Enabled) ? QPalette::Active : QPalette::Disabled,
                              role);
}

bool hasState(const QStyleOption& option, QStyle::State state) {
  return (option.state & state) == state;
}

bool isHovered(const QStyleOption& option) {
  return hasState(option, QStyle::State_MouseOver | QStyle::State_Enabled);
}

bool hasKeyboardFocus(const QStyleOption& option) {
  return hasState(option, QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
}

// A surface shows hovering and pressing by moving towards the colour of text.
QColor touched(const QStyleOption& option, const QColor& surface) {
  const bool isPressed = option.state.testAnyFlags(QStyle::State_Sunken | QStyle::State_On);
  return blend(surface, colourIn(option, QPalette::Text), isPressed ? 0.12 : isHovered(option) ? 0.06 : 0);
}

QColor controlEdge(const QStyleOption& option) {
  return blend(colourIn(option, QPalette::Mid), colourIn(option, QPalette::Text), 0.1);
}

bool isLink(const QStyleOption& option) {
  const auto* button = qstyleoption_cast<const QStyleOptionButton*>(&option);
  return button != nullptr && button->features.testFlag(QStyleOptionButton::Flat);
}

bool isPrimary(const QStyleOption& option, const QWidget* widget) {
  const auto* button = qstyleoption_cast<const QStyleOptionButton*>(&option);
  return button != nullptr && hasState(option, QStyle::State_Enabled) &&
         (button->features.testFlag(QStyleOptionButton::DefaultButton) ||
          (widget != nullptr && widget->property(kPrimaryProperty).toBool()));
}

void drawField(QPainter& painter, const QStyleOption& option, const QColor& fill, bool isFocused) {
  drawPanel(painter, option.rect, fill,
            isFocused ? colourIn(option, QPalette::Highlight) : controlEdge(option));
}

void drawIndicator(QPainter& painter, const QStyleOption& option, bool isRound) {
  const QRectF box = option.rect;
  const bool isOn = option.state.testAnyFlags(QStyle::State_On | QStyle::State_NoChange);
  const QColor accent = colourIn(option, QPalette::Highlight);
  drawPanel(painter, box, isOn ? accent : colourIn(option, QPalette::Base),
            isOn || isHovered(option) ? accent : colourIn(option, QPalette::PlaceholderText),
            isRound ? box.width() / 2 : 3);
  if (!isOn) return;
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(box.center());
  painter.setPen(QPen(colourIn(option, QPalette::HighlightedText), isRound ? 6 : 1.8, Qt::SolidLine,
                      Qt::RoundCap, Qt::RoundJoin));
  if (isRound) {
    painter.drawPoint(QPointF());
  } else if (hasState(option, QStyle::State_NoChange)) {
    painter.drawLine(QLineF(-3, 0, 3, 0));
  } else {
    painter.drawPolyline(QPolygonF{{-3.2, 0.2}, {-1, 2.5}, {3.2, -2.4}});
  }
  painter.restore();
}

void drawTab(QPainter& painter, const QStyleOptionTab& tab) {
  const bool isSelected = hasState(tab, QStyle::State_Selected);
  const QColor mark = colourIn(tab, isSelected ? QPalette::Highlight : QPalette::Mid);
  if (!isSelected && !isHovered(tab)) return;
  if (tab.documentMode) {
    drawPanel(painter, tab.rect.adjusted(0, 2, 0, -2),
              isSelected ? colourIn(tab, QPalette::Base) : Qt::transparent, controlEdge(tab),
              (tab.rect.height() - 5) / 2.0);
  } else {
    drawPanel(painter, QRectF(tab.rect.left() + kGap, tab.rect.bottom() - 2, tab.rect.width() - 2 * kGap, 3),
              mark, mark, 1);
  }
}

void drawHairline(QPainter& painter, const QStyleOption& option, const QRect& line) {
  painter.fillRect(line, colourIn(option, QPalette::Mid));
}

}  // namespace

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
  const QColor base = colourIn(*option, QPalette::Base);
  switch (element) {
    case PE_PanelButtonCommand:
      if (isPrimary(*option, widget)) {
        const QColor accent = touched(*option, colourIn(*option, QPalette::Highlight));
        drawPanel(*painter, option->rect, accent, accent);
      } else if (!isLink(*option)) {
        drawField(*painter, *option, touched(*option, base), false);
      }
      return;
    case PE_PanelButtonTool:
      if (!hasState(*option, State_AutoRaise) || isHovered(*option) || hasState(*option, State_Sunken))
        drawField(*painter, *option, touched(*option, base), false);
      return;
    case PE_PanelLineEdit: {
      // Without a frame it lies in a spin box or a combo box, which has drawn the field.
      const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
      if (frame != nullptr && frame->lineWidth > 0)
        drawField(*painter, *option, base, hasState(*option, State_HasFocus));
      return;
    }
    case PE_IndicatorCheckBox:
    case PE_IndicatorItemViewItemCheck:
    case PE_IndicatorRadioButton:
      return drawIndicator(*painter, *option, element == PE_IndicatorRadioButton);
    case PE_FrameFocusRect:
      if (hasState(*option, State_KeyboardFocusChange))
        drawPanel(*painter, option->rect, Qt::transparent, colourIn(*option, QPalette::Text), 3);
      return;
    case PE_IndicatorArrowDown:
      return drawChevron(*painter, QRectF(option->rect).center() - QPointF(kTight, 0), Qt::DownArrow,
                         colourIn(*option, QPalette::PlaceholderText));
    case PE_Frame:
      return drawPanel(*painter, option->rect, Qt::transparent, colourIn(*option, QPalette::Mid), 0);
    case PE_FrameTabWidget:
    case PE_FrameTabBarBase:
    case PE_FrameStatusBarItem:
      return;
    default:
      QProxyStyle::drawPrimitive(element, option, painter, widget);
  }
}

void FlatStyle::drawButtonLabel(QStyleOptionButton button, QPainter& painter, const QWidget* widget) const {
  const auto role = isPrimary(button, widget) ? QPalette::HighlightedText
                    : isLink(button)          ? QPalette::Link
                                              : QPalette::ButtonText;
  button.palette.setColor(QPalette::ButtonText, colourIn(button, role));
  painter.save();
  QFont font = painter.font();
  font.setUnderline(isLink(button) && isHovered(button));
  painter.setFont(font);
  QProxyStyle::drawControl(CE_PushButtonLabel, &button, &painter, widget);
  painter.restore();
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const {
  const QRect box = option->rect;
  switch (element) {
    case CE_PushButton:
      QProxyStyle::drawControl(element, option, painter, widget);
      if (!hasKeyboardFocus(*option)) return;
      for (const int inset : {0, 1})
        drawPanel(*painter, box.adjusted(inset, inset, -inset, -inset), Qt::transparent,
                  colourIn(*option, QPalette::Text), 5 - inset);
      return;
    case CE_PushButtonLabel:
      return drawButtonLabel(*static_cast<const QStyleOptionButton*>(option), *painter, widget);
    case CE_TabBarTabShape:
      return drawTab(*painter, *static_cast<const QStyleOptionTab*>(option));
    case CE_TabBarTabLabel: {
      QStyleOptionTab tab = *static_cast<const QStyleOptionTab*>(option);
      if (!hasState(tab, State_Selected))
        tab.palette.setColor(QPalette::WindowText, colourIn(tab, QPalette::PlaceholderText));
      return QProxyStyle::drawControl(element, &tab, painter, widget);
    }
    case CE_ItemViewItem: {
      // A pale selection keeps swatches and tick boxes visible.
      QStyleOptionViewItem item = *static_cast<const QStyleOptionViewItem*>(option);
      if (hasState(item, State_Selected))
        painter->fillRect(box,
                          blend(colourIn(item, QPalette::Base), colourIn(item, QPalette::Highlight), 0.2));
      item.state &= ~State_Selected;
      return QProxyStyle::drawControl(element, &item, painter, widget);
    }
    case CE_HeaderSection:
    case CE_HeaderEmptyArea:
      painter->fillRect(box, colourIn(*option, QPalette::Base));
      return drawHairline(*painter, *option, {box.left(), box.bottom(), box.width(), 1});
    case CE_Splitter:
      return;
    case CE_ProgressBarGroove:
    case CE_ProgressBarContents: {
      const auto& bar = *static_cast<const QStyleOptionProgressBar*>(option);
      const bool isGroove = element == CE_ProgressBarGroove;
      // Fusion animates a bar whose end is unknown.
      if (bar.maximum == bar.minimum) break;
      const double done = isGroove ? 1 : 1.0 * (bar.progress - bar.minimum) / (bar.maximum - bar.minimum);
      const QColor groove = colourIn(bar, QPalette::Mid);
      const QColor fill = isGroove          ? groove
                          : bar.textVisible ? blend(groove, colourIn(bar, QPalette::Highlight), 0.7)
                                            : colourIn(bar, QPalette::Highlight);
      if (done > 0)
        drawPanel(*painter, QRectF(box.topLeft(), QSizeF(box.width() * done, box.height())), fill, fill, 3);
      return;
    }
    default:
      break;
  }
  QProxyStyle::drawControl(element, option, painter, widget);
}

void FlatStyle::drawSlider(const QStyleOptionComplex& slider, QPainter& painter,
                           const QWidget* widget) const {
  const QPointF handle(QRectF(subControlRect(CC_Slider, &slider, SC_SliderHandle, widget)).center().x(),
                       QRectF(slider.rect).center().y());
  const QColor accent = colourIn(slider, QPalette::Highlight);
  const QColor groove = colourIn(slider, QPalette::Mid);
  QRectF track(slider.rect.left(), handle.y() - 2, slider.rect.width(), 4);
  drawPanel(painter, track, groove, groove, 2);
  track.setRight(handle.x());
  drawPanel(painter, track, accent, accent, 2);
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(accent, 2));
  painter.setBrush(
      hasKeyboardFocus(slider) || hasState(slider, State_Sunken) ? accent : colourIn(slider, QPalette::Base));
  painter.drawEllipse(handle, kHandleDiameter / 2.0 - 1, kHandleDiameter / 2.0 - 1);
  painter.restore();
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option,
                                   QPainter* painter, const QWidget* widget) const {
  const QColor base = colourIn(*option, QPalette::Base);
  const QColor muted = colourIn(*option, QPalette::PlaceholderText);
  const auto partOf = [&](SubControl part) { return QRectF(subControlRect(control, option, part, widget)); };
  switch (control) {
    case CC_ComboBox: {
      const bool isEditable = static_cast<const QStyleOptionComboBox*>(option)->editable;
      drawField(*painter, *option, isEditable ? base : touched(*option, base),
                isEditable ? hasState(*option, State_HasFocus) : hasKeyboardFocus(*option));
      return drawChevron(*painter, partOf(SC_ComboBoxArrow).center() - QPointF(2, 0), Qt::DownArrow, muted);
    }
    case CC_SpinBox:
      drawField(*painter, *option, base, hasState(*option, State_HasFocus));
      if (static_cast<const QStyleOptionSpinBox*>(option)->buttonSymbols == QAbstractSpinBox::NoButtons)
        return;
      drawChevron(*painter, partOf(SC_SpinBoxUp).center() + QPointF(-1, 1), Qt::UpArrow, muted);
      return drawChevron(*painter, partOf(SC_SpinBoxDown).center() + QPointF(-1, -1), Qt::DownArrow, muted);
    case CC_Slider:
      return drawSlider(*option, *painter, widget);
    case CC_ScrollBar: {
      const QColor thumb = blend(base, muted, isHovered(*option) ? 0.8 : 0.45);
      painter->fillRect(option->rect, base);
      return drawPanel(*painter, partOf(SC_ScrollBarSlider).adjusted(2, 2, -2, -2), thumb, thumb, 3);
    }
    default:
      QProxyStyle::drawComplexControl(control, option, painter, widget);
  }
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                                  const QWidget* widget) const {
  QSize size = QProxyStyle::sizeFromContents(type, option, contents, widget);
  const int controlHeight = option == nullptr ? 0 : option->fontMetrics.height() + kGap + kTight;
  switch (type) {
    case CT_PushButton:
      if (option != nullptr && isLink(*option)) return contents + QSize(kTight + 2, kGap);
      return size.expandedTo({contents.width() + kPad + kGap, controlHeight});
    case CT_ItemViewItem:
      return size + QSize(0, kTight);
    case CT_ComboBox:
      size.rwidth() += kGap;
      [[fallthrough]];
    case CT_LineEdit:
    case CT_SpinBox:
      return {size.width(), option == nullptr ? size.height() : controlHeight};
    default:
      return size;
  }
}

QRect FlatStyle::subElementRect(SubElement element, const QStyleOption* option, const QWidget* widget) const {
  // A tab's page has no frame to keep clear of.
  return QProxyStyle::subElementRect(element == SE_TabWidgetTabContents ? SE_TabWidgetTabPane : element,
                                     option, widget);
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const {
  switch (metric) {
    case PM_SliderLength:
    case PM_SliderThickness:
      return kHandleDiameter;
    case PM_ScrollBarExtent:
      return 11;
    case PM_TabBarTabHSpace:
      return kPad + kGap;
    case PM_TabBarTabVSpace:
      return kPad;
    case PM_TabBarTabOverlap:
    case PM_TabBarBaseOverlap:
      return 0;
    case PM_LayoutHorizontalSpacing:
    case PM_LayoutVerticalSpacing:
    case PM_SplitterWidth:
      return kGap;
    case PM_LayoutLeftMargin:
    case PM_LayoutTopMargin:
    case PM_LayoutRightMargin:
    case PM_LayoutBottomMargin:
      return widget != nullptr && widget->isWindow() ? kPad : kGap;
    default:
      return QProxyStyle::pixelMetric(metric, option, widget);
  }
}

QIcon FlatStyle::standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const {
  if (icon != SP_MessageBoxWarning) return QProxyStyle::standardIcon(icon, option, widget);
  constexpr int kSide = 128;
  const QPalette palette = QGuiApplication::palette();
  QPixmap sign(kSide, kSide);
  sign.fill(Qt::transparent);
  QPainter painter(&sign);
  const QColor accent = palette.color(QPalette::Highlight);
  drawPanel(painter, QRectF(sign.rect()).adjusted(kPad, kPad, -kPad, -kPad), accent, accent, kSide);
  QFont font = fontOf(TextSize::Body, QFont::Bold);
  font.setPixelSize(kSide / 2);
  painter.setFont(font);
  painter.setPen(palette.color(QPalette::HighlightedText));
  painter.drawText(sign.rect(), Qt::AlignCenter, "!");
  painter.end();
  return sign;
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* returned) const {
  switch (hint) {
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_EtchDisabledText:
      return 0;
    case SH_FormLayoutLabelAlignment:
      return Qt::AlignLeft | Qt::AlignVCenter;
    case SH_UnderlineShortcut:
      // Elsewhere the letters still work with Alt, but their lines would look like links.
      return widget != nullptr && (widget->inherits("QMenu") || widget->inherits("QMenuBar")) ? 1 : 0;
    default:
      return QProxyStyle::styleHint(hint, option, widget, returned);
  }
}

}  // namespace asnmf
