#pragma once

#include <QTextEdit>

namespace asnmf {

// Computed paragraphs of plain text, which scroll when they lack room and can be selected and copied.
class FindingsView : public QTextEdit {
 public:
  FindingsView(const QString& name, const QString& help);

  // The few words that a paragraph opens with before a colon are set in bold.
  void setParagraphs(const QStringList& paragraphs);

  QSize sizeHint() const override { return {500, 6 * fontMetrics().lineSpacing()}; }

 private:
  QStringList paragraphs_;
};

}  // namespace asnmf
