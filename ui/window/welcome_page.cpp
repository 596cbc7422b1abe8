#include "ui/window/welcome_page.h"

#include <QFileInfo>
#include <QPushButton>
#include <QVBoxLayout>

#include "core/io/sources/data_source.h"
#include "ui/widgets/controls.h"
#include "ui/window/recent_files.h"

namespace asnmf {

WelcomePage::WelcomePage() {
  auto* content = new QWidget;
  content->setFixedWidth(fontMetrics().averageCharWidth() * 100);
  auto* column = new QVBoxLayout(content);
  column->setSpacing(14);
  auto* icon = new QLabel;
  icon->setPixmap(QIcon(":/asnmf.svg").pixmap({64, 64}, devicePixelRatioF()));
  auto* heading = new QHBoxLayout;
  heading->addWidget(icon);
  heading->addWidget(headingLabel("Compare recommenders on your data", 1.8), 1);
  column->addLayout(heading);
  column->addWidget(plainLabel(
      "asnmf trains non-negative matrix factorisation (AS-NMF) beside EASE, WMF, BPR, SISA and other "
      "baselines. It says which model is best, by how much and for whom, and draws AS-NMF's stability bound. "
      "You can add your own model, and export every table and chart for a paper."));

  auto* ways = new QGridLayout;
  ways->setHorizontalSpacing(14);
  ways->setVerticalSpacing(10);
  ways->setColumnStretch(1, 1);
  const auto addWay = [&](const QString& text, const QString& help) {
    auto* button = described(new QPushButton(text), QString(text).remove('&'), help);
    button->setMinimumSize(fontMetrics().averageCharWidth() * 28, fontMetrics().height() * 5 / 2);
    button->setAutoDefault(true);
    const int row = ways->count() / 2;
    ways->addWidget(button, row, 0);
    ways->addWidget(plainLabel(help), row, 1);
    return button;
  };
  QPushButton* sample =
      addWay("Try the &sample", "Synthetic ratings with twelve planted tastes. Results in seconds.");
  QPushButton* open = addWay("&Open a file…",
                             "Ratings as CSV, Excel, JSON lines and more, or a saved study. You can also "
                             "drop a file or a benchmark's folder here.");
  QPushButton* benchmark =
      addWay("Get a &benchmark…", "MovieLens-100k, MovieLens-1M or Yelp2018, from their makers.");
  sample->setDefault(true);
  column->addLayout(ways);
  addRecentFiles(column);

  auto* layout = new QVBoxLayout(this);
  layout->addStretch(2);
  layout->addWidget(content, 0, Qt::AlignHCenter);
  layout->addStretch(3);
  connect(sample, &QPushButton::clicked, this, [this] { Q_EMIT pathChosen(kSamplePath); });
  connect(open, &QPushButton::clicked, this, &WelcomePage::openRequested);
  connect(benchmark, &QPushButton::clicked, this, &WelcomePage::benchmarkRequested);
}

void WelcomePage::addRecentFiles(QVBoxLayout* column) {
  const QStringList paths = recentFiles().mid(0, 5);
  if (paths.isEmpty()) return;
  auto* list = new QVBoxLayout;
  list->setSpacing(0);
  list->addWidget(headingLabel("Recent"));
  for (const QString& path : paths) {
    auto* button = described(new QPushButton(recentFileText(path)), path, path);
    button->setFlat(true);
    connect(button, &QPushButton::clicked, this, [this, path] { Q_EMIT pathChosen(path); });
    list->addWidget(button, 0, Qt::AlignLeft);
  }
  column->addLayout(list);
}

}  // namespace asnmf
