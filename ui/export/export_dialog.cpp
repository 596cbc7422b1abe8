#include "ui/export/export_dialog.h"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QMimeData>
#include <QPainter>
#include <QScrollArea>
#include <QStackedWidget>

#include <algorithm>
#include <memory>
#include <span>

#include "core/base/error.h"
#include "core/base/file_stem.h"
#include "core/base/text.h"
#include "core/figures/figure_data.h"
#include "core/figures/table_formats.h"
#include "core/report/common/figure_edits.h"
#include "ui/charts/font_families.h"
#include "ui/export/draft_forms.h"
#include "ui/export/export_preferences.h"
#include "ui/tables/table_view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/fold.h"
#include "ui/widgets/side_list.h"

namespace asnmf {
namespace {

struct ExportFormat {
  const char* label;
  const char* suffix;
  const char* help;
};

// A slide has the first three.
constexpr ExportFormat kFigureFormats[]{
    {"PDF", ".pdf", "Vectors with the font embedded, for LaTeX and print"},
    {"PNG", ".png", "A bitmap, for slides and web pages"},
    {"SVG", ".svg", "Vectors with editable text, for drawing programs and Word"},
    {"LaTeX and PDF", ".tex", "The PDF and a .tex file with its caption and label, to \\input"},
    {"Numbers as CSV", ".csv", "The values behind the figure"}};
constexpr ExportFormat kTableFormats[]{{"CSV", ".csv", "Numbers in full, for a spreadsheet"},
                                       {"LaTeX", ".tex", "A booktabs table with its caption and label"},
                                       {"Markdown", ".md", "The table as it is shown"}};

QString groupOf(const ExportChoice& choice) {
  return choice.write                                    ? "The whole study"
         : std::holds_alternative<Table>(choice.content) ? "Tables"
                                                         : "Figures";
}

bool isCramped(const FigureDrawing& drawing, const ExportStyle& style) {
  return drawing.textSize() < style.fontPoints - 0.01;
}

QStringList remarksOn(const FigureDraft& draft, const PrintedSheet& printed) {
  ExportStyle chosen = draft.edits().style;
  QStringList notes{fallBackToUsualFont(chosen)};
  for (const auto& [corner, drawing] : printed.parts) {
    if (isCramped(drawing, draft.style()))
      notes
          << QString("Text is reduced to %1 pt so that everything fits.").arg(drawing.textSize(), 0, 'f', 1);
    if (drawing.layout().fit == FigureLayout::Fit::LabelsLeftOut)
      notes << "Some names have no room at this size.";
    if (drawing.layout().valuesLeftOut) notes << "The bars have no room for their values at this size.";
  }
  if (const QString title = draft.figure().title; title != draft.original().title && !title.isEmpty())
    notes << "The title is your own, and does not follow the settings.";
  if (!draft.original().stamp.isEmpty())
    notes << "The highlighted warning is exported with the figure while it applies.";
  notes.removeAll(QString());
  notes.removeDuplicates();
  return notes;
}

}  // namespace

QString ExportChoice::name() const {
  const auto* sheet = std::get_if<Sheet>(&content);
  return sheet != nullptr ? sheet->figure.name : std::get<Table>(content).name;
}

// A sheet of paper, scaled to the widget.
class ExportDialog::Preview : public QWidget {
 public:
  QSizeF points;
  PrintedSheet printed;  // Without parts the sheet is blank.

  QSize minimumSizeHint() const override { return {320, 220}; }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    const QColor desk = blend(palette().color(QPalette::Window), palette().color(QPalette::Mid), 0.6);
    drawPanel(painter, rect(), desk, desk, kGap);
    QRect sheet({}, points.scaled(size().shrunkBy({kPad, kPad, kPad, kPad}), Qt::KeepAspectRatio).toSize());
    sheet.moveCenter(rect().center());
    painter.fillRect(sheet, Qt::white);
    painter.translate(sheet.topLeft());
    painter.scale(sheet.width() / points.width(), sheet.width() / points.width());
    printed.paint(painter);
  }
};

ExportDialog::ExportDialog(std::vector<ExportChoice> choices, QWidget* parent)
    : QDialog(parent),
      draft_(Figure()),
      kept_(draft_.edits()),
      list_(described(new SideList, "What to export", "What this page shows, and the study as a whole")),
      previews_(new QStackedWidget),
      preview_(described(new Preview, "Preview", "The figure as it will be saved, scaled to fit here")),
      table_(new TableView),
      remarks_(noteLabel()),
      settings_(new QScrollArea),
      status_(oneLineLabel()),
      format_(described(new QComboBox, "Format", "The kind of file to save")) {
  setWindowTitle("Export");
  remarks_->setAlignment(Qt::AlignTop);
  remarks_->setAccessibleName("Remarks");
  remarks_->setMinimumHeight(2 * fontMetrics().lineSpacing());  // The preview then holds still.
  status_->setAccessibleName("Export status");
  settings_->setWidgetResizable(true);
  settings_->setFrameShape(QFrame::NoFrame);
  settings_->setFocusPolicy(Qt::NoFocus);
  settings_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  settings_->setFixedWidth(17 * fontMetrics().height());
  previews_->addWidget(paneOf(inRow({{inColumn({{preview_, 1}, remarks_}, kGap), 1}, settings_}, kPad)));
  previews_->addWidget(cardOf(inColumn({table_})));
  setLayout(inColumn({{inRow({list_, {previews_, 1}}, kPad), 1}, createButtons()}, kGap));

  connect(list_, &QListWidget::currentRowChanged, this, &ExportDialog::showChoice);
  connect(format_, &QComboBox::currentIndexChanged, this, &ExportDialog::showEdits);
  connect(&draft_, &FigureDraft::changed, this, &ExportDialog::drawPreview);
  offer(std::move(choices));
  resize(1220, 620);
}

void ExportDialog::offer(std::vector<ExportChoice> choices) {
  choices_ = std::move(choices);
  const QSignalBlocker quiet(list_);
  list_->clear();
  for (const ExportChoice& offered : choices_) {
    QListWidgetItem* entry = list_->addEntry(groupOf(offered), offered.label);
    if (list_->currentItem() == nullptr || offered.name() == shownName_) list_->setCurrentItem(entry);
  }
  showChoice();
}

const ExportChoice& ExportDialog::choice() const {
  return choices_[list_->currentEntry()];
}

void ExportDialog::done(int result) {
  ExportPreferences::instance().choose(result == Accepted ? draft_.edits() : kept_);
  QDialog::done(result);
}

QLayout* ExportDialog::createButtons() {
  copy_ = actionButton("&Copy", "Put it on the clipboard", [this] { guarded(this, [this] { copy(); }); });
  caption_ =
      actionButton("Copy capti&on", "Put a caption that says what the figure shows on the clipboard", [this] {
        QGuiApplication::clipboard()->setText(captionOf(draft_.figure()));
        status_->setText("Copied the caption.");
      });
  format_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  save_ = primaryButton("&Save…", "Choose where to save it", [this] { save(); });
  keep_ = actionButton("&Keep edits", "Close, and keep these edits in the study", [this] { accept(); });
  close_ = actionButton("Close", "Close. Edits stay in the study only as far as they were saved or copied",
                        [this] { reject(); });
  return inRow({close_, keep_, {status_, 1}, caption_, copy_, format_, save_});
}

QWidget* ExportDialog::createSettings() {
  QBoxLayout* column = inColumn({}, kGap);
  const auto addFold = [&](const QString& title, QWidget* form, QString (*state)(const FigureDraft&)) {
    auto* fold = new Fold(title, form);
    draft_.follow(fold, [this, fold, state] { fold->setState(state(draft_)); });
    column->addWidget(fold);
  };
  if (!draft_.isSlide()) {
    QWidget* size = createSizeBox(draft_);
    column->addLayout(inRow({labelFor("Si&ze", size), {size, 1}}));
    fitHeight_ = actionButton(
        "F&it height", "Make the figure tall enough for all of its text at this font size", [this] {
          draft_.edit(
              [&](View& view) { view.style.heightMm = fittingHeightMm(draft_.figure(), draft_.style()); });
        });
  }
  addFold("Titles", createTitlesForm(draft_), stateOfTitles);
  addFold("Page and type", createStyleForm(draft_, fitHeight_), stateOfStyle);
  if (!modelsOf(draft_.original()).isEmpty())
    addFold("Colours and order", createModelsForm(draft_), stateOfModels);
  column->addStretch();
  return paneOf(column);
}

void ExportDialog::showChoice() {
  const auto* sheet = std::get_if<Sheet>(&choice().content);
  const bool isNew = std::exchange(shownName_, choice().name()) != choice().name() || format_->count() == 0;
  if (isNew) {
    delete settings_->takeWidget();
    status_->clear();
    offerFormats();
  }
  previews_->setCurrentIndex(sheet != nullptr ? 0 : 1);
  caption_->setVisible(sheet != nullptr);
  copy_->setVisible(!choice().write);
  format_->setVisible(!choice().write);
  if (sheet == nullptr) {
    table_->setTable(std::get<Table>(choice().content));
    return showEdits();
  }
  draft_.setOriginal(*sheet);
  if (!isNew) return;
  settings_->setWidget(createSettings());
  drawPreview();
}

void ExportDialog::offerFormats() {
  const auto* sheet = std::get_if<Sheet>(&choice().content);
  std::span<const ExportFormat> formats = kTableFormats;
  if (sheet != nullptr)
    formats = std::span(kFigureFormats).first(sheet->panels.empty() ? std::size(kFigureFormats) : 3);
  const QString before = format_->currentText();
  const QSignalBlocker quiet(format_);
  format_->clear();
  for (const ExportFormat& format : formats) {
    format_->addItem(format.label, format.suffix);
    format_->setItemData(format_->count() - 1, format.help, Qt::ToolTipRole);
  }
  format_->setCurrentIndex(std::max(0, format_->findText(before)));
}

void ExportDialog::drawPreview() {
  const ExportStyle style = draft_.style();
  PrintedSheet printed;
  try {
    printed = printedSheet(draft_.sheet(), style);
    remarks_->setText(remarksOn(draft_, printed).join(' '));
  } catch (const Error& error) {
    remarks_->setText(error.message());
  }
  const auto isAtEase = [&](const PrintedSheet::Part& part) {
    return !isCramped(part.drawing, style) && part.drawing.layout().fit == FigureLayout::Fit::Good;
  };
  if (fitHeight_) fitHeight_->setEnabled(std::ranges::none_of(printed.parts, isAtEase));
  preview_->points = sizeInPoints(style);
  preview_->printed = std::move(printed);
  preview_->update();
  showEdits();
}

void ExportDialog::showEdits() {
  const bool hasContent = std::holds_alternative<Table>(choice().content) || !preview_->printed.parts.empty();
  copy_->setEnabled(hasContent);
  save_->setEnabled(hasContent || format_->currentData() == ".csv");
  const bool isEdited = draft_.edits() != kept_;
  keep_->setVisible(isEdited);
  close_->setText(isEdited ? "Discard edits" : "Close");
  close_->setAccessibleName(close_->text());
}

void ExportDialog::announceExport(const QString& message) {
  if (std::holds_alternative<Sheet>(choice().content)) kept_ = draft_.edits();
  status_->setText(message);
  showEdits();
}

void ExportDialog::copy() {
  const QString suffix = format_->currentData().toString();
  if (std::holds_alternative<Sheet>(choice().content)) {
    copyFigure(draft_.sheet(), draft_.style());
  } else if (suffix == ".csv") {
    table_->copy();
  } else {
    QGuiApplication::clipboard()->setText(suffix == ".md" ? toMarkdown(table_->table())
                                                          : toLatex(table_->table()));
  }
  announceExport("Copied to the clipboard.");
}

void ExportDialog::save() {
  if (const std::function<void()> write = choice().write) {
    accept();
    return write();
  }
  const QString suffix = format_->currentData().toString();
  const auto writeFiles =
      [this, isTable = std::holds_alternative<Table>(choice().content)](const QStringList& paths) {
        QStringList names;
        for (const QString& path : paths) {
          isTable ? writeTable(table_->table(), path) : writeFigure(draft_.sheet(), draft_.style(), path);
          names << QFileInfo(path).fileName();
        }
        announceExport("Saved " + joinWithAnd(names) + '.');
      };
  const bool needsPdf = suffix == ".tex" && std::holds_alternative<Sheet>(choice().content);
  askSavePath(this, "Save " + choice().label, fileStem(shownName_) + suffix,
              [this, writeFiles, needsPdf](const QString& path) {
                if (!needsPdf) return writeFiles({path});
                confirmAndSave(this, path.chopped(3) + "pdf", [writeFiles, path](const QString& pdf) {
                  writeFiles({pdf, path});
                });
              });
}

void copyFigure(const Sheet& sheet, const ExportStyle& style) {
  auto data = std::make_unique<QMimeData>();
  data->setImageData(toImage(sheet, style));
  data->setData("image/svg+xml", toSvg(sheet, style));
  QGuiApplication::clipboard()->setMimeData(data.release());
}

}  // namespace asnmf
