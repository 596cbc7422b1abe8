#include "ui/window/welcome_page.h"

#include "ui/widgets/controls.h"
#include "ui/window/recent_files.h"

namespace asnmf {

QWidget* makeWelcomePage(FileActions& files, QWidget* progress) {
  constexpr int kIconSide = 48;
  constexpr int kCardCharacters = 92;
  constexpr int kRecentShown = 5;
  auto* page = new QWidget;
  auto* icon = new QLabel;
  icon->setPixmap(QIcon(":/asnmf.svg").pixmap({kIconSide, kIconSide}, page->devicePixelRatioF()));
  QLabel* title = answerLabel("welcome");
  title->setText("Which recommender suits your data?");
  QLabel* purpose = plainLabel(
      "asnmf trains non-negative matrix factorisation beside strong baselines, says which is best, and makes "
      "the "
      "charts and tables for your report.");

  auto* ways = new QGridLayout;
  ways->setHorizontalSpacing(kPad);
  ways->setColumnStretch(1, 1);
  const auto addWay = [ways](QPushButton* button) {
    QLabel* help = plainLabel(button->accessibleDescription());
    help->setForegroundRole(QPalette::PlaceholderText);
    button->setMinimumHeight(button->sizeHint().height() + kGap);
    button->setAutoDefault(true);  // So that Enter presses it.
    const int row = ways->rowCount();
    ways->addWidget(button, row, 0);
    ways->addWidget(help, row, 1);
  };
  addWay(primaryButton("Try the &sample", "Synthetic ratings, with results in seconds.",
                       [&files] { files.open(kSamplePath); }));
  addWay(
      actionButton("&Open a file…",
                   "CSV, Excel, JSON and more, or a saved study. You can also drop a file or a folder here.",
                   [&files] { files.chooseAndOpen(); }));
  addWay(actionButton("Get a &benchmark…", "MovieLens or Yelp2018, from their makers.",
                      [&files] { files.getBenchmark(); }));
  ways->addLayout(inColumn({Gap{kTight}, hairline(),
                            headingLabel("Or find the parts of any matrix: faces, genes, signatures")},
                           kGap + kTight),
                  ways->rowCount(), 0, 1, 2);
  addWay(actionButton("Try &Parts", "Synthetic drawings, taken apart into heads, eyes and mouths.",
                      [&files] { files.open(kImageSamplePath); }));
  addWay(actionButton("Open a &matrix…",
                      "A table or Matrix Market file. You can also drop a folder or archive of images here.",
                      [&files] { files.chooseMatrixAndOpen(); }));

  QBoxLayout* column =
      inColumn({inRow({icon, {inColumn({title, purpose}, kTight), 1}}, kPad), Gap{kGap}, ways}, kPad);
  if (const QStringList paths = recentFiles().mid(0, kRecentShown); !paths.isEmpty()) {
    QBoxLayout* recent = inColumn({hairline(), Gap{kGap}, noteLabel("Recent"), Gap{kTight}}, 0);
    for (const QString& path : paths)
      recent->addWidget(linkButton(recentFileText(path), path, [&files, path] { files.open(path); }));
    column->addLayout(recent);
  }
  QWidget* card = cardOf(column);
  column->setContentsMargins(2 * kPad, 2 * kPad, 2 * kPad, 2 * kPad);
  QWidget* middle = paneOf(inColumn({{Gap{}, 2}, card, progress, {Gap{}, 3}}));
  middle->setFixedWidth(kCardCharacters * page->fontMetrics().averageCharWidth() + 4 * kPad);
  layOut(page, inRow({Gap{}, middle, Gap{}}));
  return page;
}

}  // namespace asnmf
