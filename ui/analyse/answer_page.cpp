#include "ui/analyse/answer_page.h"

#include <QRegularExpression>
#include <QTextBoundaryFinder>

#include "core/figures/figure_data.h"
#include "ui/widgets/controls.h"

namespace asnmf {
namespace {

// The few words that a paragraph opens with before a colon are set in bold.
QString detailsHtml(const QStringList& paragraphs) {
  static const QRegularExpression kLeadIn("^([^:.]{1,45}:)");
  QString html;
  for (const QString& paragraph : paragraphs)
    html += "<p>" + paragraph.toHtmlEscaped().replace(kLeadIn, "<b>\\1</b>") + "</p>";
  return html;
}

}  // namespace

bool AnswerPage::Content::hasCharts() const {
  return std::ranges::any_of(figures, [](const Figure& figure) { return hasData(figure); });
}

AnswerPage::AnswerPage(const QString& name, std::function<Explanations()> explain)
    : headline_(answerLabel(name)),
      rest_(plainLabel()),
      swap_(linkButton("Details", "Swaps the charts for the exact statements and numbers, and back.",
                       [this] { showDetails(detailPane_->isHidden()); })),
      charts_{new FigureView, new FigureView, new FigureView},
      text_(described(new QTextEdit, "Statements", "What the answer rests on.")),
      table_(new TableView),
      empty_(new EmptyPage) {
  rest_->setObjectName(name + " rest");
  rest_->setForegroundRole(QPalette::PlaceholderText);
  rest_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  rest_->setMinimumWidth(headline_->minimumWidth());
  charts_.front()->setObjectName(name);
  text_->setReadOnly(true);
  text_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  text_->setTabChangesFocus(true);
  text_->setFrameShape(QFrame::NoFrame);

  links_ = inRow({{rest_, 1}, swap_, howToRead(std::move(explain))}, kPad);
  QWidget* answer = cardOf(inColumn({headline_, links_}, kTight));
  chartPane_ = paneOf(inRow({{charts_[0], 1}, {charts_[1], 1}, {charts_[2], 1}}, kGap));
  detailPane_ = cardOf(inRow({{text_, 1}, {table_, 2}}, kPad));
  addWidget(paneOf(inColumn({answer, {chartPane_, 1}, {detailPane_, 1}}, kGap)));
  addWidget(empty_);
  // A page that was never shown must not ask for the room of three charts.
  setContent({});
}

void AnswerPage::setContent(const Content& content) {
  setCurrentIndex(0);
  const qsizetype end = QTextBoundaryFinder(QTextBoundaryFinder::Sentence, content.answer).toNextBoundary();
  headline_->setText(content.answer.left(end).trimmed());
  rest_->setText(content.answer.mid(end));
  for (std::size_t chart = 0; chart < charts_.size(); ++chart) {
    charts_[chart]->setFigure(chart < content.figures.size() ? content.figures[chart] : Figure());
    charts_[chart]->setSubtitle(content.hints.value(static_cast<qsizetype>(chart)));
    charts_[chart]->setVisible(hasData(charts_[chart]->figure()));
  }
  // Unchanged text keeps its selection and scroll position.
  if (std::exchange(paragraphs_, content.details) != content.details)
    text_->setHtml(detailsHtml(paragraphs_));
  text_->setVisible(!paragraphs_.isEmpty());
  if (content.table != table_->table()) table_->setTable(content.table);
  table_->setVisible(!content.table.rows.empty());
  swap_->setVisible(!text_->isHidden() || !table_->isHidden());
  if (swap_->isHidden()) showDetails(false);
}

void AnswerPage::say(const QString& sentence, const QString& buttonText, std::function<void()> action) {
  for (FigureView* chart : charts_) chart->setFigure({});
  empty_->say(sentence, buttonText, std::move(action));
  setCurrentWidget(empty_);
}

void AnswerPage::addLink(QWidget* link) {
  links_->insertWidget(links_->count() - 1, link);
  setTabOrder(swap_, link);
}

void AnswerPage::showDetails(bool wanted) {
  // The one is hidden first, so that the window never has to hold both.
  (wanted ? chartPane_ : detailPane_)->hide();
  (wanted ? detailPane_ : chartPane_)->show();
  swap_->setText(wanted ? "Charts" : "Details");
  swap_->setAccessibleName(swap_->text());
}

}  // namespace asnmf
