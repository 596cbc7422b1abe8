#include "ui/stability/measured_page.h"

#include <QBoxLayout>
#include <QRegularExpression>
#include <QSplitter>

#include "ui/widgets/controls.h"

namespace asnmf {
namespace {

// The few words that a paragraph opens with before a colon are set in bold.
QString detailsHtml(const QStringList& paragraphs) {
  static const QRegularExpression kLeadIn("^([^:.]{1,45}:)");
  QString html;
  for (const QString& paragraph : paragraphs) {
    html += "<p style='margin-top: 0; margin-bottom: 5px'>" +
            paragraph.toHtmlEscaped().replace(kLeadIn, "<b>\\1</b>").replace('\n', "<br>") + "</p>";
  }
  return html;
}

}  // namespace

MeasuredPage::MeasuredPage()
    : verdict_(
          described(headingLabel({}), "Verdict", "What this page shows, at the sliders' rank and rate.")),
      charts_{new FigureView, new FigureView, new FigureView},
      details_(described(new QTextEdit, "Details", "What the verdict rests on.")),
      table_(new TableView) {
  verdict_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  verdict_->setWordWrap(true);
  verdict_->setContentsMargins(2, 4, 2, 0);
  details_->setReadOnly(true);
  details_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  details_->setTabChangesFocus(true);
  details_->setFrameShape(QFrame::NoFrame);
  details_->viewport()->setAutoFillBackground(false);
  auto* below = new QHBoxLayout;
  below->addWidget(details_, 1);
  below->addWidget(table_, 3);
  auto* above = new QHBoxLayout;
  for (FigureView* chart : charts_) above->addWidget(chart, 1);
  auto* splitter = new QSplitter(Qt::Vertical);
  for (QLayout* part : {above, below}) splitter->addWidget(paneOf(part));
  splitter->setObjectName("stabilitySplitter");
  splitter->setChildrenCollapsible(false);
  splitter->setStretchFactor(0, 1);
  splitter->setSizes({370, 270});
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->addWidget(verdict_);
  column->addWidget(splitter, 1);
}

void MeasuredPage::setContent(const Content& content) {
  verdict_->setText(content.verdict);
  for (std::size_t chart = 0; chart < charts_.size(); ++chart) {
    charts_[chart]->setVisible(!content.placeholders[chart].isEmpty());
    charts_[chart]->setPlaceholder(content.placeholders[chart]);
    charts_[chart]->setFigure(content.figures[chart]);
  }
  // Unchanged text keeps its selection and scroll position.
  if (std::exchange(paragraphs_, content.details) != content.details)
    details_->setHtml(detailsHtml(paragraphs_));
  if (content.table != table_->table()) table_->setTable(content.table);
  table_->setVisible(!content.table.rows.empty());
}

}  // namespace asnmf
