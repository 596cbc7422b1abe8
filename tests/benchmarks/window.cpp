// How soon the real window answers. Usage: benchmark_window DATA

#include <QSlider>
#include <QTemporaryDir>

#include <algorithm>
#include <cstdio>

#include "core/base/stopwatch.h"
#include "tests/ui_window/window_driver.h"

namespace asnmf {
namespace {

using test::WindowDriver;

void printRow(const QString& action, std::vector<double> seconds) {
  std::ranges::sort(seconds);
  std::printf("| %s | %.1f | %.1f | %zu |\n", qPrintable(action), 1000 * seconds[seconds.size() / 2],
              1000 * seconds.back(), seconds.size());
}

// The first pass rebuilds the figures, and the second paints them.
void drawPending() {
  QCoreApplication::processEvents();
  QCoreApplication::processEvents();
}

void finishWork(const WindowDriver& ui) {
  if (!ui.settle()) throw Error("The window did not finish its work.");
}

// Every model at four rates, so that the charts and the table are full.
void timeTraining(WindowDriver& ui, const QString& path) {
  ui.workspace.editStudy([](Study& study) {
    study.rates = Study().rates;
    study.repeats = 1;
    study.showRank(8);
  });
  std::vector<double> gaps;
  Stopwatch sinceTick;
  QTimer ticker;
  QObject::connect(&ticker, &QTimer::timeout,
                   [&] { gaps.push_back(std::exchange(sinceTick, Stopwatch()).seconds()); });
  ticker.start(1);
  ui.workspace.openData({path});
  finishWork(ui);
  if (ui.workspace.isEmpty()) throw Error(QString("%1 did not open.").arg(path));
  printRow("Wait for the event loop while loading and training", gaps);
}

void timeDrag(const WindowDriver& ui, const QString& name) {
  auto* slider = ui.named<QSlider>(name);
  slider->setSliderDown(true);
  std::vector<double> seconds;
  for (int position = 0; position <= slider->maximum(); position += 2) {
    const Stopwatch stopwatch;
    slider->setSliderPosition(position);
    drawPending();
    seconds.push_back(stopwatch.seconds());
  }
  slider->setSliderDown(false);
  printRow(QString("Drag %1, until drawn").arg(name), seconds);
}

void timeRevisits(const WindowDriver& ui) {
  ui.type("Rank", "4");
  finishWork(ui);
  std::vector<double> seconds;
  for (int visit = 0; visit < 10; ++visit) {
    const Stopwatch stopwatch;
    ui.type("Rank", visit % 2 == 0 ? "8" : "4");
    drawPending();
    seconds.push_back(stopwatch.seconds());
    if (ui.workspace.results().countMissing(ui.workspace.study(), 0) > 0)
      throw Error("A revisited rank did not come from the cache.");
  }
  printRow("Return to an earlier rank, until drawn", seconds);
}

// Ranks that were never trained, about the default one.
void timeRankMoves(const WindowDriver& ui) {
  const Study& study = ui.workspace.study();
  const auto waitFor = [&](const QStringList& models, const Stopwatch& sinceMove) {
    const auto hasBar = [&](const QString& model) {
      return ui.workspace.results().current(
                 study.cellKey(model, study.shownRate(), study.chartRank, study.seed)) != nullptr;
    };
    while (!std::ranges::all_of(models, hasBar)) {
      if (!ui.workspace.isTraining()) throw Error("A bar did not come.");
      QTest::qWait(2);
    }
    drawPending();
    return sinceMove.seconds();
  };
  std::vector<double> first;
  std::vector<double> all;
  for (const char* rank : {"48", "64", "56", "72", "60"}) {
    const Stopwatch sinceMove;
    ui.type("Rank", rank);
    first.push_back(waitFor({"as-nmf"}, sinceMove));
    all.push_back(waitFor(study.builtInModels(), sinceMove));
  }
  printRow("Move the rank, until AS-NMF's bar is drawn", first);
  printRow("Move the rank, until the K chart has every bar", all);
}

// A new seed each time, so that Stop meets splitting, training and scoring in turn.
void timeStops(const WindowDriver& ui, const Model& model) {
  std::vector<double> seconds;
  for (const int waitMs : {10, 30, 60, 100, 200, 400, 700, 1200}) {
    ui.workspace.editStudy([&](Study& study) {
      study.models = {model.identity().name};
      study.showRank(64);
      study.repeats = 100;
      study.seed += study.repeats;
    });
    ui.workspace.train();
    QTest::qWait(waitMs);
    const Stopwatch stopwatch;
    ui.click("Stop");
    while (!ui.workspace.jobs().isDrained()) QThread::usleep(200);
    seconds.push_back(stopwatch.seconds());
  }
  printRow(QString("Stop %1 at rank 64, until every thread rests").arg(model.identity().label), seconds);
}

}  // namespace
}  // namespace asnmf

int main(int argc, char** argv) try {
  if (argc != 2) throw asnmf::Error("Usage: benchmark_window DATA");
  const QTemporaryDir settings;
  qputenv("XDG_CONFIG_HOME", settings.path().toLocal8Bit());
  if (qEnvironmentVariableIsEmpty("DISPLAY")) qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  asnmf::test::WindowDriver ui;
  std::puts("| Action | Median (ms) | Longest (ms) | Tries |\n|---|--:|--:|--:|");
  asnmf::timeTraining(ui, QApplication::arguments().at(1));
  asnmf::timeDrag(ui, "R");
  asnmf::timeDrag(ui, "Norm of U");
  asnmf::timeRevisits(ui);
  asnmf::timeRankMoves(ui);
  for (const asnmf::Model* model : asnmf::allModels()) {
    if (ui.workspace.study().suits(*model)) asnmf::timeStops(ui, *model);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
