#include "ui/widgets/value_slider.h"

#include <QGridLayout>
#include <QPainter>
#include <QStyleOptionSlider>

#include <algorithm>
#include <cmath>

#include "ui/widgets/controls.h"

namespace asnmf {

class ValueSlider::Track : public QSlider {
 public:
  std::optional<int> markedStop;

  Track() : QSlider(Qt::Horizontal) { setMinimumHeight(26); }

 protected:
  void paintEvent(QPaintEvent* event) override {
    QSlider::paintEvent(event);
    if (!markedStop) return;
    QStyleOptionSlider option;
    initStyleOption(&option);
    option.sliderPosition = *markedStop;
    const double x =
        QRectF(style()->subControlRect(QStyle::CC_Slider, &option, QStyle::SC_SliderHandle, this))
            .center()
            .x();
    const double bottom = height();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(palette().windowText());
    painter.drawPolygon(QPolygonF{{x, bottom - 5}, {x + 4, bottom}, {x - 4, bottom}});
  }
};

ValueSlider::ValueSlider(const QString& label, const QString& name, const QString& help)
    : slider_(described(new Track, name, help)), box_(described(new QDoubleSpinBox, name + " value", help)) {
  box_->setKeyboardTracking(false);
  box_->setAlignment(Qt::AlignRight);
  box_->setFixedWidth(fontMetrics().horizontalAdvance("00000.000") + 24);
  auto* layout = new QGridLayout(this);
  layout->setContentsMargins({});
  layout->setVerticalSpacing(0);
  layout->addWidget(labelFor(label, slider_), 0, 0);
  layout->addWidget(slider_, 1, 0, 1, 3);
  layout->addWidget(box_, 0, 2);
  layout->setColumnStretch(0, 1);

  const auto moveTo = [this](double value) {
    setValue(value);
    Q_EMIT moved(value);
  };
  connect(slider_, &QSlider::valueChanged, this, [this, moveTo](int stop) { moveTo(stops_[stop]); });
  connect(box_, &QDoubleSpinBox::valueChanged, this, moveTo);
  connect(slider_, &QSlider::sliderPressed, this, &ValueSlider::dragChanged);
  connect(slider_, &QSlider::sliderReleased, this, &ValueSlider::dragChanged);
}

void ValueSlider::setStops(std::vector<double> stops, int decimals) {
  if (stops == stops_) return;
  stops_ = std::move(stops);
  const QSignalBlocker quietSlider(slider_);
  const QSignalBlocker quietBox(box_);
  const int last = static_cast<int>(stops_.size()) - 1;
  slider_->setRange(0, last);
  slider_->setPageStep(std::max(1, last / 8));
  box_->setDecimals(decimals);
  box_->setRange(lowest(), highest());
  box_->setStepType(decimals > 0 ? QDoubleSpinBox::AdaptiveDecimalStepType : QDoubleSpinBox::DefaultStepType);
}

void ValueSlider::setValue(double value) {
  const QSignalBlocker quietSlider(slider_);
  const QSignalBlocker quietBox(box_);
  const auto nearest =
      std::ranges::min_element(stops_, {}, [value](double stop) { return std::abs(stop - value); });
  slider_->setValue(static_cast<int>(nearest - stops_.begin()));
  // Results that arrive must not wipe out what is being typed. A study may hold a value beyond the stops.
  if (box_->textFromValue(box_->value()) == box_->textFromValue(value)) return;
  box_->setRange(std::min(lowest(), value), std::max(highest(), value));
  box_->setValue(value);
}

void ValueSlider::addOption(QWidget* option) {
  static_cast<QGridLayout*>(layout())->addWidget(option, 0, 1);
}

void ValueSlider::setReadOnly(bool readOnly) {
  slider_->setDisabled(readOnly);
  box_->setDisabled(readOnly);
}

void ValueSlider::setMarkedStop(std::optional<int> stop) {
  static_cast<Track*>(slider_)->markedStop = stop;
  slider_->update();
}

}  // namespace asnmf
