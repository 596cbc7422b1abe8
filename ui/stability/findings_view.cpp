#include "ui/stability/findings_view.h"

#include <QRegularExpression>

#include "ui/widgets/controls.h"

namespace asnmf {

FindingsView::FindingsView(const QString& name, const QString& help) {
  describeWidget(this, name, help);
  setReadOnly(true);
  setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  setTabChangesFocus(true);
  setFrameShape(QFrame::NoFrame);
  viewport()->setAutoFillBackground(false);
}

void FindingsView::setParagraphs(const QStringList& paragraphs) {
  // Unchanged text keeps its selection and scroll position.
  if (paragraphs == paragraphs_) return;
  paragraphs_ = paragraphs;
  static const QRegularExpression kLeadIn("^([^:.]{1,45}:)");
  QString html;
  for (const QString& paragraph : paragraphs) {
    html += "<p style='margin-top: 0; margin-bottom: 5px'>" +
            paragraph.toHtmlEscaped().replace(kLeadIn, "<b>\\1</b>").replace('\n', "<br>") + "</p>";
  }
  setHtml(html);
}

}  // namespace asnmf
