#include "ui/export/style_form.h"

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QPushButton>

#include <algorithm>
#include <array>

#include "ui/charts/figure_file.h"
#include "ui/charts/font_families.h"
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

}  // namespace

StyleForm::StyleForm(FigureDraft& draft)
    : draft_(draft),
      form_(new QFormLayout(this)),
      fitHeight_(described(new QPushButton("F&it height"), "Fit height",
                           "Make the figure tall enough for all of its text at this font size")) {
  addSizeRows();
  addFontRow();
  addNumber("Font &size", "The size of the labels and the legend; the title is a fifth larger",
            &ExportStyle::fontPoints, " pt", kLeastFontPoints, kMostFontPoints)
      ->setSingleStep(0.5);
  addResolutionRow();
  addSwitch("Titl&e and conditions", "Headings",
            "Turn this off for a paper, where the caption says both. A warning always stays",
            &ExportStyle::headings);
  QCheckBox* values = addSwitch("Values on the &bars", "Value labels",
                                "Print each bar's value, in every bar chart", &ExportStyle::valueLabels);
  const auto isBars = [](const Series& series) { return series.kind == Series::Kind::Bars; };
  form_->setRowVisible(values, std::ranges::any_of(draft.original().series, isBars));
  addSwitch("H&atch for greyscale print", "Hatching",
            "Tell bars apart by pattern, and lines by marker, as well as by colour", &ExportStyle::hatched);
}

void StyleForm::offerToFitHeight(bool offered) {
  fitHeight_->setEnabled(offered);
}

void StyleForm::follow(const std::function<void(const ExportStyle&)>& show) {
  show(draft_.edits().style);
  connect(&draft_, &FigureDraft::changed, this, [this, show] { show(draft_.edits().style); });
}

void StyleForm::addSizeRows() {
  auto* preset = described(new QComboBox, "Size preset",
                           "Sets the width, height and font size for a paper's columns or a slide");
  for (const SizePreset& size : kSizePresets) preset->addItem(size.name);
  preset->addItem("Custom");
  connect(preset, &QComboBox::activated, this, &StyleForm::applyPreset);
  follow([preset](const ExportStyle& style) {
    const auto* found = std::ranges::find_if(kSizePresets, [&](const SizePreset& size) {
      return size.widthMm == style.widthMm && size.fontPoints == style.fontPoints;
    });
    preset->setCurrentIndex(static_cast<int>(found - kSizePresets.begin()));
  });
  form_->addRow("Si&ze", preset);
  addNumber("&Width", "The width of the figure on the page", &ExportStyle::widthMm, " mm", kLeastFigureMm,
            kMostFigureMm);
  addNumber("&Height", "The height of the figure on the page", &ExportStyle::heightMm, " mm", kLeastFigureMm,
            kMostFigureMm);
  fitHeight_->setAutoDefault(false);
  connect(fitHeight_, &QPushButton::clicked, this, [this] {
    draft_.edit([&](View& view) { view.style.heightMm = fittingHeightMm(draft_.figure(), draft_.style()); });
  });
  form_->addRow(QString(), fitHeight_);
}

void StyleForm::addFontRow() {
  auto* box = described(new QComboBox, "Font", "It is embedded in a PDF. An SVG needs it where it is opened");
  const QString usual = ChartTheme().family;
  const QString saved = draft_.edits().style.fontFamily;
  QStringList families = installedFontFamilies() << usual;
  if (!saved.isEmpty() && !families.contains(saved, Qt::CaseInsensitive)) families << saved;
  families.removeDuplicates();
  box->addItems(families);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(12);
  box->setCurrentIndex(box->findText(saved.isEmpty() ? usual : saved, Qt::MatchFixedString));
  connect(box, &QComboBox::currentTextChanged, this, [this, usual](const QString& family) {
    draft_.edit([&](View& view) { view.style.fontFamily = family == usual ? QString() : family; });
  });
  form_->addRow("&Font", box);
}

void StyleForm::addResolutionRow() {
  auto* box = described(new QSpinBox, "Resolution",
                        "Dots per inch, for PNG and the clipboard. PDF and SVG are vectors");
  box->setRange(kLeastDpi, kMostDpi);
  box->setSingleStep(50);
  box->setSuffix(" DPI");
  box->setValue(draft_.edits().style.dpi);
  connect(box, &QSpinBox::valueChanged, this,
          [this](int dpi) { draft_.edit([&](View& view) { view.style.dpi = dpi; }); });
  form_->addRow("&Resolution", box);
}

QDoubleSpinBox* StyleForm::addNumber(const QString& label, const QString& help, double ExportStyle::*field,
                                     const QString& unit, double least, double most) {
  auto* box = described(new QDoubleSpinBox, QString(label).remove('&'), help);
  box->setDecimals(1);
  box->setRange(least, most);
  box->setSuffix(unit);
  follow([box, field](const ExportStyle& style) { showValue(box, style.*field); });
  connect(box, &QDoubleSpinBox::valueChanged, this,
          [this, field](double value) { draft_.edit([&](View& view) { view.style.*field = value; }); });
  form_->addRow(label, box);
  return box;
}

QCheckBox* StyleForm::addSwitch(const QString& label, const QString& name, const QString& help,
                                bool ExportStyle::*field) {
  auto* box = described(new QCheckBox(label), name, help);
  box->setChecked(draft_.edits().style.*field);
  connect(box, &QCheckBox::toggled, this,
          [this, field](bool on) { draft_.edit([&](View& view) { view.style.*field = on; }); });
  form_->addRow(box);
  return box;
}

void StyleForm::applyPreset(int index) {
  if (index >= std::ssize(kSizePresets)) return;
  const SizePreset& preset = kSizePresets[index];
  draft_.edit([&](View& view) {
    view.style.widthMm = preset.widthMm;
    view.style.heightMm = preset.heightMm;
    view.style.fontPoints = preset.fontPoints;
    // A column can grow downwards, and a slide cannot.
    if (preset.growsToFit) view.style.heightMm = fittingHeightMm(draft_.figure(), draft_.style());
  });
}

}  // namespace asnmf
