#pragma once

#include <QDoubleSpinBox>
#include <QSlider>

#include <optional>
#include <vector>

namespace asnmf {

// A label, a slider that moves between given stops, and a box that takes any value between the first and
// last.
class ValueSlider : public QWidget {
  Q_OBJECT

 public:
  ValueSlider(const QString& label, const QString& name, const QString& help);

  // `stops` are ascending. None of these emits moved().
  void setStops(std::vector<double> stops, int decimals);
  void setSuffix(const QString& suffix) { box_->setSuffix(suffix); }
  void setValue(double value);
  // Places a control between the label and the box.
  void addOption(QWidget* option);
  // For a value that is not the user's to set at present. An option stays usable.
  void setReadOnly(bool readOnly);
  // Draws a mark on the track.
  void setMarkedStop(std::optional<int> stop);

  double lowest() const { return stops_.front(); }
  double highest() const { return stops_.back(); }
  bool isDragged() const { return slider_->isSliderDown(); }

 Q_SIGNALS:
  void moved(double value);
  void dragChanged();

 private:
  class Track;

  std::vector<double> stops_{0, 1};
  QSlider* slider_;
  QDoubleSpinBox* box_;
};

}  // namespace asnmf
