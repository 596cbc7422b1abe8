#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QFormLayout>

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/figures/figure_data.h"
#include "ui/charts/figure_file.h"
#include "ui/charts/font_families.h"
#include "ui/export/draft_forms.h"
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

QComboBox* fontBox(FigureDraft& draft) {
  auto* box = described(new QComboBox, "Font", "It is embedded in a PDF. An SVG needs it where it is opened");
  const QString usual = ChartTheme().family;
  const QString saved = draft.edits().style.fontFamily;
  QStringList families = installedFontFamilies() << usual;
  if (!saved.isEmpty() && !families.contains(saved, Qt::CaseInsensitive)) families << saved;
  families.removeDuplicates();
  box->addItems(families);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(12);
  box->setCurrentIndex(box->findText(saved.isEmpty() ? usual : saved, Qt::MatchFixedString));
  QObject::connect(box, &QComboBox::currentTextChanged, &draft, [&draft, usual](const QString& family) {
    draft.edit([&](View& view) { view.style.fontFamily = family == usual ? QString() : family; });
  });
  return box;
}

}  // namespace

QWidget* createSizeBox(FigureDraft& draft) {
  auto* box = described(new QComboBox, "Size preset",
                        "Sets the width, height and font size for a paper's columns or a slide");
  for (const SizePreset& preset : kSizePresets) box->addItem(preset.name);
  box->addItem("Custom");
  draft.follow(box, [box, &style = draft.edits().style] {
    const auto* found = std::ranges::find_if(kSizePresets, [&](const SizePreset& preset) {
      return preset.widthMm == style.widthMm && preset.fontPoints == style.fontPoints;
    });
    box->setCurrentIndex(static_cast<int>(found - kSizePresets.begin()));
  });
  QObject::connect(box, &QComboBox::activated, &draft, [&draft](int index) {
    if (index >= std::ssize(kSizePresets)) return;
    const SizePreset& preset = kSizePresets[index];
    draft.edit([&](View& view) {
      view.style.widthMm = preset.widthMm;
      view.style.heightMm = preset.heightMm;
      view.style.fontPoints = preset.fontPoints;
      // A column can grow downwards, and a slide cannot.
      if (preset.growsToFit) view.style.heightMm = fittingHeightMm(draft.figure(), draft.style());
    });
  });
  return box;
}

QWidget* createStyleForm(FigureDraft& draft, QWidget* fitHeight) {
  auto* form = new QFormLayout;
  const auto addNumber = [&]<class SpinBox>(SpinBox* box, const QString& label, const QString& help,
                                            auto field, const QString& unit, auto least, auto most) {
    if constexpr (std::is_same_v<SpinBox, QDoubleSpinBox>) box->setDecimals(1);
    box->setRange(least, most);
    box->setSuffix(unit);
    draft.follow(box, [&draft, box, field] { showValue(box, draft.edits().style.*field); });
    QObject::connect(box, &SpinBox::valueChanged, &draft, [&draft, field](decltype(least) value) {
      draft.edit([&](View& view) { view.style.*field = value; });
    });
    form->addRow(label, described(box, QString(label).remove('&'), help));
    return box;
  };
  const auto addSwitch = [&](const QString& label, const QString& name, const QString& help,
                             bool ExportStyle::*field) {
    auto* box = described(new QCheckBox(label), name, help);
    box->setChecked(draft.edits().style.*field);
    QObject::connect(box, &QCheckBox::toggled, &draft,
                     [&draft, field](bool on) { draft.edit([&](View& view) { view.style.*field = on; }); });
    form->addRow(box);
    return box;
  };
  form->addRow("&Font", fontBox(draft));
  if (!draft.isSlide()) {
    addNumber(new QDoubleSpinBox, "Fo&nt size",
              "The size of the labels and the legend; the title is a fifth larger", &ExportStyle::fontPoints,
              " pt", kLeastFontPoints, kMostFontPoints)
        ->setSingleStep(0.5);
    addNumber(new QDoubleSpinBox, "&Width", "The width of the figure on the page", &ExportStyle::widthMm,
              " mm", kLeastFigureMm, kMostFigureMm);
    addNumber(new QDoubleSpinBox, "&Height", "The height of the figure on the page", &ExportStyle::heightMm,
              " mm", kLeastFigureMm, kMostFigureMm);
    form->addRow(QString(), fitHeight);
    addNumber(new QSpinBox, "&Resolution",
              "Dots per inch, for PNG and the clipboard. PDF and SVG are vectors", &ExportStyle::dpi, " DPI",
              kLeastDpi, kMostDpi)
        ->setSingleStep(50);
    addSwitch("Titl&e and conditions", "Headings",
              "Turn this off for a paper, where the caption says both. A warning always stays",
              &ExportStyle::headings);
  }
  QCheckBox* values = addSwitch("Values on the &bars", "Value labels",
                                "Print each bar's value, in every bar chart", &ExportStyle::valueLabels);
  form->setRowVisible(values, std::ranges::any_of(draft.original().series, isBars));
  addSwitch("H&atch for greyscale print", "Hatching",
            "Tell bars apart by pattern, and lines by marker, as well as by colour", &ExportStyle::hatched);
  QLabel* note = noteLabel();
  draft.follow(note, [note, &draft] {
    const QSize size = sizeInPixels(draft.style());
    note->setText(
        QString("A PNG has %1 × %2 pixels.").arg(formatCount(size.width()), formatCount(size.height())));
  });
  form->addRow(note);
  return paneOf(form);
}

QString stateOfStyle(const FigureDraft& draft) {
  const ExportStyle style = draft.style();
  QStringList words{
      draft.isSlide() ? QString("16:9") : QString("%1 × %2 mm").arg(style.widthMm).arg(style.heightMm),
      QString("%1 pt").arg(style.fontPoints), style.fontFamily};
  if (!style.headings) words << "no title";
  if (style.valueLabels) words << "values";
  if (style.hatched) words << "hatched";
  words.removeAll(QString());
  return words.join(" · ");
}

}  // namespace asnmf
