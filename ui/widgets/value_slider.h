#pragma once

#include <QDoubleSpinBox>
#include <QLabel>
#include <QSlider>

#include <optional>
#include <vector>

namespace asnmf {

// A label, its value, a note and a slider that moves between given stops. A click on the value, or a digit or
// Enter on the slider, opens a box that takes any value between the first stop and the last.
class ValueSlider : public QWidget {
  Q_OBJECT

 public:
  ValueSlider(const QString& label, const QString& name, const QString& help, const QString& note = {});

  // `stops` are ascending. None of these emits moved().
  void setStops(std::vector<double> stops, int decimals);
  void setSuffix(const QString& suffix);
  void setValue(double value);
  // Draws a mark on the track.
  void setMarkedStop(std::optional<int> stop);

  double value() const { return box_->value(); }
  double lowest() const { return stops_.front(); }
  double highest() const { return stops_.back(); }
  // The x of the handle's centre, between the stops too.
  double placeOf(double value) const;
  bool isDragged() const { return slider_->isSliderDown(); }

 Q_SIGNALS:
  void moved(double value);
  void dragChanged();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  class Track;

  bool cancelsTyping(QEvent* event);
  void setTyping(bool isTyping);
  void showValueText();

  std::vector<double> stops_{0, 1};
  QSlider* slider_;
  QLabel* value_;
  QDoubleSpinBox* box_;
};

}  // namespace asnmf
