#pragma once

#include <QDialog>

#include "core/report/figure.h"

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPushButton;
class QSpinBox;

namespace asnmf {

class ExportPreview;

// Previews a figure on paper, and saves or copies it. Its choices live in ExportPreferences.
class ExportDialog : public QDialog {
  Q_OBJECT

 public:
  explicit ExportDialog(const Figure& figure, QWidget* parent = nullptr);

  void setFigure(const Figure& figure);

 private:
  QFormLayout* createForm();
  QLayout* createButtons();
  void showPreferences();
  void storeStyle();
  void applyPreset(int index);
  void refresh();
  void save(const QString& format, const QString& suffix);
  void copy();
  Figure edited() const;

  Figure figure_;
  ExportPreview* preview_;
  QLabel* status_;
  QLineEdit* title_;
  QComboBox* preset_;
  QDoubleSpinBox* width_;
  QDoubleSpinBox* height_;
  QPushButton* fitHeight_;
  QDoubleSpinBox* font_;
  QSpinBox* dpi_;
  QCheckBox* hatched_;
  QList<QWidget*> needPicture_;
};

// Puts the figure on the clipboard as a bitmap and as SVG. Throws Error.
void copyFigure(const Figure& figure, const ExportStyle& style);

}  // namespace asnmf
