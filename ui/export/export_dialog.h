#pragma once

#include <QDialog>

#include <optional>

#include "ui/export/figure_draft.h"

class QLabel;

namespace asnmf {

// Previews a figure on paper, and edits, saves or copies it. Its edits reach ExportPreferences once, when it
// closes: all of them if it is accepted, and otherwise those with which it last saved or copied the figure.
class ExportDialog : public QDialog {
  Q_OBJECT

 public:
  explicit ExportDialog(const Figure& figure, QWidget* parent = nullptr);

  void setFigure(const Figure& figure) { draft_.setOriginal(figure); }
  void done(int result) override;

 private:
  class Preview;

  QLayout* createButtons();
  void refresh();
  void save(const QString& format, const QString& suffix);
  void saveForLatex();
  void announceExport(const QString& message);

  FigureDraft draft_;
  std::optional<View> exported_;
  Preview* preview_;
  QWidget* fitHeight_;
  QLabel* status_;
  QList<QWidget*> needPicture_;
};

// Puts the figure on the clipboard as a bitmap and as SVG. Throws Error.
void copyFigure(const Figure& figure, const ExportStyle& style);

}  // namespace asnmf
