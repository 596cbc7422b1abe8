#include "app/console.h"

#include <QElapsedTimer>

#include <csignal>
#include <cstdio>
#include <mutex>

#include "core/base/files.h"
#include "core/base/stopwatch.h"
#include "core/base/time_left.h"

namespace asnmf {
namespace {

constexpr qint64 kRepeatAfterMs = 2000;

// Requesting a stop only sets a flag while nobody registers a stop callback, so a signal handler may do it.
std::stop_source interruption;

void interrupt(int signal) {
  interruption.request_stop();
  std::signal(signal, SIG_DFL);
}

void showProgress(const Progress::State& state) {
  static std::mutex mutex;
  static QString lastActivity;
  static QElapsedTimer sinceLast;
  static const Stopwatch clock;
  static TimeLeft timeLeft;
  const std::scoped_lock lock(mutex);
  const QString text = timeLeft.describe(state, clock.seconds());
  if (state.activity == lastActivity && sinceLast.elapsed() < kRepeatAfterMs) return;
  lastActivity = state.activity;
  sinceLast.start();
  printNote(state.total > 0 ? QString("[%1%] ").arg(100 * state.done / state.total, 3) + text : text);
}

}  // namespace

void printLine(const QString& text) {
  writeToStandardOutput([&](QIODevice& out) { out.write(text.toUtf8() + '\n'); });
}

void printNotes(const QStringList& notes) {
  for (const QString& note : notes) {
    if (!note.isEmpty()) printNote(note);
  }
}

void printNote(const QString& text) {
  std::fprintf(stderr, "%s\n", qUtf8Printable(text));
}

Progress consoleProgress() {
  std::signal(SIGINT, interrupt);
  std::signal(SIGTERM, interrupt);
  return Progress(interruption.get_token(), showProgress);
}

}  // namespace asnmf
