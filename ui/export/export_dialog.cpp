#include "ui/export/export_dialog.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QPushButton>
#include <QToolButton>

#include <algorithm>
#include <array>
#include <memory>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/report/figure_data.h"
#include "core/report/file_stem.h"
#include "ui/charts/figure_file.h"
#include "ui/export/dialogs.h"
#include "ui/export/export_preferences.h"
#include "ui/export/export_preview.h"
#include "ui/widgets/controls.h"

namespace asnmf {
namespace {

struct SizePreset {
  const char* name;
  double widthMm;
  double heightMm;
  double fontPoints;
  bool growsToFit;
};

constexpr std::array<SizePreset, 3> kSizePresets = {{{"One column", 85, 75, 7, true},
                                                     {"Two columns", 160, 90, 8, true},
                                                     {"Slide (16:9)", 254, 142.9, 14, false}}};

// A box that is being typed in keeps its text.
template <class Box, class Value>
void showValue(Box* box, Value value) {
  const QSignalBlocker blocker(box);
  if (box->value() != value) box->setValue(value);
}

}  // namespace

ExportDialog::ExportDialog(const Figure& figure, QWidget* parent)
    : QDialog(parent),
      figure_(figure),
      preview_(new ExportPreview(this)),
      status_(new QLabel(this)),
      title_(new QLineEdit(this)),
      preset_(new QComboBox(this)),
      width_(new QDoubleSpinBox(this)),
      height_(new QDoubleSpinBox(this)),
      fitHeight_(new QPushButton("F&it height", this)),
      font_(new QDoubleSpinBox(this)),
      dpi_(new QSpinBox(this)),
      hatched_(new QCheckBox("H&atch for greyscale print", this)) {
  setWindowTitle("Export figure");
  status_->setTextFormat(Qt::PlainText);
  status_->setWordWrap(true);
  status_->setAlignment(Qt::AlignTop);
  status_->setAccessibleName("Export status");
  status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);

  auto* titleLabel = new QLabel("&Title", this);
  titleLabel->setBuddy(title_);
  describeWidget(
      title_, "Title",
      "Leave it empty when a caption will name the figure: the line below the title then goes too");
  auto* reset = new QToolButton(this);
  reset->setText("Reset");
  describeWidget(reset, "Reset title", "Go back to the figure's own title");
  setTabOrder(title_, reset);
  connect(title_, &QLineEdit::textEdited, this,
          [this](const QString& text) { ExportPreferences::instance().setTitle(figure_.name, text); });
  connect(reset, &QToolButton::clicked, this,
          [this] { ExportPreferences::instance().resetTitle(figure_.name); });

  auto* top = new QHBoxLayout;
  top->addWidget(titleLabel);
  top->addWidget(title_);
  top->addWidget(reset);
  auto* side = new QVBoxLayout;
  side->addLayout(createForm());
  side->addSpacing(8);
  side->addWidget(status_, 1);
  auto* middle = new QHBoxLayout;
  middle->addWidget(preview_, 1);
  middle->addSpacing(6);
  middle->addLayout(side);
  auto* all = new QVBoxLayout(this);
  all->addLayout(top);
  all->addLayout(middle, 1);
  all->addLayout(createButtons());

  connect(&ExportPreferences::instance(), &ExportPreferences::changed, this, &ExportDialog::showPreferences);
  showPreferences();
  resize(sizeHint());  // Qt would limit it to two thirds of the screen, at the preview's expense.
}

QFormLayout* ExportDialog::createForm() {
  auto* form = new QFormLayout;
  for (const SizePreset& preset : kSizePresets) preset_->addItem(preset.name);
  preset_->addItem("Custom");
  describeWidget(preset_, "Size preset",
                 "Sets the width, height and font size for a paper's columns or a slide");
  connect(preset_, &QComboBox::activated, this, &ExportDialog::applyPreset);
  form->addRow("Si&ze", preset_);

  const auto addBox = [&](QDoubleSpinBox* box, const QString& label, const QString& unit, double least,
                          double most) {
    box->setDecimals(1);
    box->setRange(least, most);
    box->setSuffix(unit);
    connect(box, &QDoubleSpinBox::valueChanged, this, &ExportDialog::storeStyle);
    form->addRow(label, box);
  };
  addBox(width_, "&Width", " mm", kLeastFigureMm, kMostFigureMm);
  addBox(height_, "&Height", " mm", kLeastFigureMm, kMostFigureMm);
  describeWidget(fitHeight_, "Fit height",
                 "Make the figure tall enough for all of its text at this font size");
  fitHeight_->setAutoDefault(false);
  connect(fitHeight_, &QPushButton::clicked, this,
          [this] { height_->setValue(fittingHeightMm(edited(), ExportPreferences::instance().style())); });
  form->addRow(QString(), fitHeight_);
  addBox(font_, "&Font size", " pt", kLeastFontPoints, kMostFontPoints);
  font_->setSingleStep(0.5);
  describeWidget(width_, "Width", "The width of the figure on the page");
  describeWidget(height_, "Height", "The height of the figure on the page");
  describeWidget(font_, "Font size", "The size of the labels and the legend; the title is a fifth larger");

  dpi_->setRange(kLeastDpi, kMostDpi);
  dpi_->setSingleStep(50);
  dpi_->setSuffix(" DPI");
  describeWidget(dpi_, "Resolution", "Dots per inch, for PNG and the clipboard. PDF and SVG are vectors");
  connect(dpi_, &QSpinBox::valueChanged, this, &ExportDialog::storeStyle);
  form->addRow("&Resolution", dpi_);

  describeWidget(hatched_, "Hatching",
                 "Tell bars apart by pattern, and lines by marker, as well as by colour");
  connect(hatched_, &QCheckBox::toggled, this, &ExportDialog::storeStyle);
  form->addRow(hatched_);
  return form;
}

QLayout* ExportDialog::createButtons() {
  auto* row = new QHBoxLayout;
  const auto addButton = [&](const QString& text, const QString& help, auto action) {
    auto* button = new QPushButton(text, this);
    button->setAutoDefault(false);
    describeWidget(button, QString(text).remove('&').remove(u'…'), help);
    connect(button, &QPushButton::clicked, this, action);
    row->addWidget(button);
    return button;
  };
  needPicture_ << addButton("&Copy", "Put the figure on the clipboard", [this] { copy(); });
  addButton("Copy capti&on", "Put a caption that says what the figure shows on the clipboard", [this] {
    QGuiApplication::clipboard()->setText(captionOf(figure_));
    status_->setText("Copied the caption.");
  });
  addButton("Save &numbers…", "Save the values behind the figure as CSV", [this] { save("CSV", ".csv"); });
  row->addStretch();
  needPicture_ << addButton("Save &PNG…", "Save a bitmap, for slides and web pages",
                            [this] { save("PNG image", ".png"); });
  needPicture_ << addButton("Save S&VG…", "Save vectors with editable text, for drawing programs and Word",
                            [this] { save("SVG drawing", ".svg"); });
  needPicture_ << addButton("Save P&DF…", "Save vectors with the font embedded, for LaTeX and print",
                            [this] { save("PDF document", ".pdf"); });
  row->addSpacing(12);
  addButton("Close", "Close this dialog; its settings are kept", [this] { reject(); });
  return row;
}

void ExportDialog::setFigure(const Figure& figure) {
  figure_ = figure;
  showPreferences();
}

Figure ExportDialog::edited() const {
  return ExportPreferences::instance().withEditedTitle(figure_);
}

void ExportDialog::showPreferences() {
  const ExportStyle& style = ExportPreferences::instance().style();
  showValue(width_, style.widthMm);
  showValue(height_, style.heightMm);
  showValue(font_, style.fontPoints);
  showValue(dpi_, style.dpi);
  const QSignalBlocker blocker(hatched_);
  hatched_->setChecked(style.hatched);
  const auto* preset = std::ranges::find_if(kSizePresets, [&](const SizePreset& size) {
    return size.widthMm == style.widthMm && size.fontPoints == style.fontPoints;
  });
  preset_->setCurrentIndex(static_cast<int>(preset - kSizePresets.begin()));
  if (const QString title = edited().title; title != title_->text()) title_->setText(title);
  refresh();
}

void ExportDialog::storeStyle() {
  ExportPreferences::instance().setStyle({.widthMm = width_->value(),
                                          .heightMm = height_->value(),
                                          .dpi = dpi_->value(),
                                          .fontPoints = font_->value(),
                                          .hatched = hatched_->isChecked()});
}

void ExportDialog::applyPreset(int index) {
  if (index >= std::ssize(kSizePresets)) return;
  ExportStyle style = ExportPreferences::instance().style();
  style.widthMm = kSizePresets[index].widthMm;
  style.heightMm = kSizePresets[index].heightMm;
  style.fontPoints = kSizePresets[index].fontPoints;
  // A column can grow downwards, and a slide cannot.
  if (kSizePresets[index].growsToFit) style.heightMm = fittingHeightMm(edited(), style);
  ExportPreferences::instance().setStyle(style);
}

void ExportDialog::refresh() {
  const ExportStyle& style = ExportPreferences::instance().style();
  std::optional<FigureDrawing> drawing;
  QStringList notes;
  try {
    drawing = printedFigure(edited(), style);
    const QSize pixels = sizeInPixels(style);
    notes << QString("PNG: %1 × %2 pixels").arg(formatCount(pixels.width()), formatCount(pixels.height()));
    if (drawing->textSize() < style.fontPoints - 0.01) {
      notes
          << QString("Text is reduced to %1 pt so that everything fits.").arg(drawing->textSize(), 0, 'f', 1);
    }
    if (drawing->layout().fit == FigureLayout::Factors::LabelsLeftOut)
      notes << "Some names have no room at this size.";
    if (const QString title = edited().title; title != figure_.title && !title.isEmpty())
      notes << "The title is your own, and does not follow the settings.";
    if (!figure_.stamp.isEmpty())
      notes << "The highlighted warning is exported with the figure while it applies.";
  } catch (const Error& error) {
    notes << error.message();
  }
  fitHeight_->setEnabled(!drawing || drawing->textSize() < style.fontPoints - 0.01 ||
                         drawing->layout().fit != FigureLayout::Factors::Good);
  for (QWidget* button : needPicture_) button->setEnabled(drawing.has_value());
  status_->setText(notes.join("\n\n"));
  preview_->setSheet(sizeInPoints(style), std::move(drawing));
}

void ExportDialog::save(const QString& format, const QString& suffix) {
  askSavePath(this, "Save figure", fileStem(figure_.name) + suffix, {format + " (*" + suffix + ")"},
              [this](const QString& path) {
                writeFigure(edited(), ExportPreferences::instance().style(), path);
                status_->setText("Saved " + QFileInfo(path).fileName() + ".");
              });
}

void ExportDialog::copy() {
  try {
    copyFigure(edited(), ExportPreferences::instance().style());
    status_->setText("Copied to the clipboard.");
  } catch (const Error& error) {
    showError(this, error.message());
  }
}

void copyFigure(const Figure& figure, const ExportStyle& style) {
  auto data = std::make_unique<QMimeData>();
  data->setImageData(toImage(figure, style));
  data->setData("image/svg+xml", toSvg(figure, style));
  QGuiApplication::clipboard()->setMimeData(data.release());
}

}  // namespace asnmf
