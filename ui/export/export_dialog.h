#pragma once

#include <QDialog>
#include <QPointer>

#include <functional>
#include <variant>

#include "core/figures/table.h"
#include "ui/export/figure_draft.h"

class QComboBox;
class QLabel;
class QPushButton;
class QScrollArea;
class QStackedWidget;

namespace asnmf {

class SideList;
class TableView;

struct ExportChoice {
  QString label;
  std::variant<Sheet, Table> content;
  // Takes over once the dialog has closed. The table then only says what it will write.
  std::function<void()> write = {};

  QString name() const;
};

// Previews one of its choices, and saves or copies it. A figure's edits reach ExportPreferences once, when
// the dialog closes: all of them if it is accepted, and otherwise those with which it last saved or copied.
class ExportDialog : public QDialog {
  Q_OBJECT

 public:
  // There must be at least one. Figures come first, then tables, then those that write by themselves.
  explicit ExportDialog(std::vector<ExportChoice> choices, QWidget* parent = nullptr);

  // For results that arrive meanwhile. The selection stays with the choice of its name.
  void offer(std::vector<ExportChoice> choices);
  void done(int result) override;

 private:
  class Preview;

  const ExportChoice& choice() const;
  QLayout* createButtons();
  QWidget* createSettings();
  void showChoice();
  void offerFormats();
  void drawPreview();
  void showEdits();
  void copy();
  void save();
  void announceExport(const QString& message);

  std::vector<ExportChoice> choices_;
  QString shownName_;
  FigureDraft draft_;
  View kept_;  // The edits that closing keeps in any case.
  SideList* list_;
  QStackedWidget* previews_;
  Preview* preview_;
  TableView* table_;
  QLabel* remarks_;
  QScrollArea* settings_;
  QPointer<QWidget> fitHeight_;
  QLabel* status_;
  QComboBox* format_;
  QPushButton* copy_ = nullptr;
  QPushButton* caption_ = nullptr;
  QPushButton* save_ = nullptr;
  QPushButton* keep_ = nullptr;
  QPushButton* close_ = nullptr;
};

// Puts the sheet on the clipboard as a bitmap and as SVG. Throws Error.
void copyFigure(const Sheet& sheet, const ExportStyle& style);

}  // namespace asnmf
