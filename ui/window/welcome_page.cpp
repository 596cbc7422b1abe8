#include "ui/window/welcome_page.h"

#include <QPushButton>

#include "ui/widgets/controls.h"

namespace asnmf {

QWidget* makeWelcomePage(FileActions& files) {
  auto* page = new QWidget;
  const QFontMetrics metrics = page->fontMetrics();
  auto* content = new QWidget;
  content->setFixedWidth(metrics.averageCharWidth() * 100);
  auto* column = new QVBoxLayout(content);
  column->setSpacing(14);
  auto* icon = new QLabel;
  icon->setPixmap(QIcon(":/asnmf.svg").pixmap({64, 64}, page->devicePixelRatioF()));
  column->addLayout(inRow({icon, {headingLabel("Compare recommenders on your data"), 1}}));
  column->addWidget(plainLabel(
      "asnmf trains non-negative matrix factorisation (AS-NMF) beside EASE, WMF, BPR, SISA and other "
      "baselines. It says which model is best, by how much and for whom, and draws AS-NMF's stability bound. "
      "You can add your own model, and export every table and chart for a paper."));

  auto* ways = new QGridLayout;
  ways->setHorizontalSpacing(14);
  ways->setVerticalSpacing(10);
  ways->setColumnStretch(1, 1);
  const auto addWay = [&](const QString& text, const QString& help, const std::function<void()>& begin) {
    auto* button = described(new QPushButton(text), QString(text).remove('&'), help);
    button->setMinimumSize(metrics.averageCharWidth() * 28, metrics.height() * 5 / 2);
    button->setAutoDefault(true);
    const int row = ways->count() / 2;
    ways->addWidget(button, row, 0);
    ways->addWidget(plainLabel(help), row, 1);
    QObject::connect(button, &QPushButton::clicked, &files, begin);
    return button;
  };
  addWay("Try the &sample", "Synthetic ratings with twelve planted tastes. Results in seconds.", [&files] {
    files.open(kSamplePath);
  })->setDefault(true);
  addWay("&Open a file…",
         "Ratings as CSV, Excel, JSON lines and more, or a saved study. You can also drop a file or a "
         "benchmark's folder here.",
         [&files] { files.chooseAndOpen(); });
  addWay("Get a &benchmark…", "MovieLens-100k, MovieLens-1M or Yelp2018, from their makers.",
         [&files] { files.getBenchmark(); });
  column->addLayout(ways);

  auto* recent = new QVBoxLayout;
  recent->setSpacing(0);
  for (const QString& path : recentFiles().mid(0, 5)) {
    if (recent->count() == 0) recent->addWidget(headingLabel("Recent"));
    auto* button = described(new QPushButton(recentFileText(path)), path, path);
    button->setFlat(true);
    QObject::connect(button, &QPushButton::clicked, &files, [&files, path] { files.open(path); });
    recent->addWidget(button, 0, Qt::AlignLeft);
  }
  column->addLayout(recent);

  page->setLayout(inColumn({{Gap{}, 2}, {content, 0, Qt::AlignHCenter}, {Gap{}, 3}}));
  return page;
}

}  // namespace asnmf
