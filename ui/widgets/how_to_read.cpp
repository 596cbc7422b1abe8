#include "ui/widgets/how_to_read.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/popover.h"

namespace asnmf {
namespace {

QWidget* glossaryOf(const Explanations& explanations) {
  constexpr int kColumnCharacters = 58;
  auto* glossary = new QWidget;
  glossary->setObjectName("glossary");
  const auto lengthOf = [](const Explanation& entry) { return entry.text.size() + 2 * kColumnCharacters; };
  qsizetype length = 0;
  for (const Explanation& entry : explanations) length += lengthOf(entry);
  const int columns = length > 22 * kColumnCharacters ? 2 : 1;

  QBoxLayout* row = inRow({}, 2 * kPad);
  QBoxLayout* column = nullptr;
  for (qsizetype placed = 0; const Explanation& entry : explanations) {
    if (row->count() < columns && placed + lengthOf(entry) / 2 >= length * row->count() / columns)
      row->addLayout(column = inColumn({Gap{}}, kGap + kTight), 1);
    placed += lengthOf(entry);
    QBoxLayout* term = inRow({{headingLabel(entry.term), 1}}, kGap);
    if (!entry.colour.isEmpty()) term->insertWidget(0, swatchLabel(entry.colour));
    column->insertLayout(column->count() - 1, inColumn({term, plainLabel(entry.text)}, 0));
  }
  layOut(glossary, row);
  glossary->setMinimumWidth(columns *
                            (kColumnCharacters * glossary->fontMetrics().averageCharWidth() + 2 * kPad));
  return glossary;
}

}  // namespace

void showExplanations(QWidget* anchor, const Explanations& explanations) {
  showPopover(anchor, glossaryOf(explanations));
}

QPushButton* howToRead(std::function<Explanations()> explain) {
  QPushButton* link = linkButton("How to read this", "Explains what this page shows (F1).");
  link->setObjectName("how-to-read");
  QObject::connect(link, &QPushButton::clicked, link,
                   [link, explain = std::move(explain)] { showExplanations(link, explain()); });
  return link;
}

}  // namespace asnmf
