#include "core/command/child_process.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QRegularExpression>
#include <QScopeGuard>

#include <unistd.h>

#include <csignal>
#include <mutex>

#ifdef __linux__
#include <sys/prctl.h>
#endif

namespace asnmf {
namespace {

constexpr int kPollMs = 20;
constexpr int kReportEveryMs = 2000;
constexpr int kGraceMs = 1000;  // Between asking a program to end and killing it.
constexpr qsizetype kKeptBytes = 4000;

std::mutex runningMutex;
QString runningLabel;
QByteArray runningOutput;

// Kept up while a program runs, since the window asks before a stopped job has noticed the stop.
void noteRunning(const QString& label, const QByteArray& output) {
  const std::scoped_lock lock(runningMutex);
  runningLabel = label;
  runningOutput = output;
}

// As a terminal would leave them: without colours, and with only the last state of a progress bar.
QStringList lastLines(const QByteArray& output) {
  constexpr qsizetype kLines = 8;
  constexpr qsizetype kLineLength = 200;
  static const QRegularExpression unseen(R"([^\n]*\r(?=[^\r\n])|\x1b\[[0-9;?]*[A-Za-z]|[^\P{Cc}\n\t])");
  QStringList lines = QString::fromUtf8(output).remove(unseen).split('\n', Qt::SkipEmptyParts);
  for (QString& line : lines) line.truncate(kLineLength);
  return lines.last(std::min(kLines, lines.size()));
}

// In a session of its own, so that one signal reaches all its children.
void leaveSession() {
  setsid();
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}

// A killed asnmf cannot end the group. But its pipes close, which wakes this shell to do it.
void startWatching(QProcess& watcher, pid_t group) {
  watcher.setChildProcessModifier(setsid);
  watcher.start("/bin/sh", {"-c", QString("read line; kill -s KILL -- -%1").arg(group)});
}

void endWithChildren(QProcess& process, pid_t group) {
  kill(-group, SIGTERM);
  for (const QDeadlineTimer grace(kGraceMs);
       process.state() != QProcess::NotRunning && !grace.hasExpired();) {
    process.waitForReadyRead(kPollMs);
    process.readAll();
  }
  kill(-group, SIGKILL);
  process.closeReadChannel(QProcess::StandardOutput);
  process.waitForFinished();
}

}  // namespace

QString ProgramRun::withOutput(const QString& sentence) const {
  return output.isEmpty() ? sentence : sentence + "\nIts last output:\n" + output;
}

ProgramRun runToEnd(const QString& label, QStringList arguments, const QString& folder,
                    const QProcessEnvironment& environment, const Progress& progress) {
  progress.check();
  const QString program = arguments.takeFirst();
  QProcess process;
  process.setWorkingDirectory(folder);
  process.setProcessEnvironment(environment);
  process.setProcessChannelMode(QProcess::MergedChannels);
  process.setStandardInputFile(QProcess::nullDevice());
  process.setChildProcessModifier(leaveSession);
  process.start(program.contains('/') ? QDir(folder).absoluteFilePath(program) : program, arguments);
  if (!process.waitForStarted(-1)) {
    throw Error(QString("Cannot start “%1” in %2: %3.")
                    .arg(program, folder, process.errorString().section(": ", -1)));
  }
  const auto group = static_cast<pid_t>(process.processId());
  QProcess watcher;
  startWatching(watcher, group);
  const auto ending = qScopeGuard([&] {
    endWithChildren(process, group);
    watcher.kill();
    watcher.waitForFinished();
  });

  QByteArray output;
  QString reported;
  for (QDeadlineTimer nextReport(kReportEveryMs); process.state() != QProcess::NotRunning;) {
    // waitForFinished() would not return while a program floods its output.
    process.waitForReadyRead(kPollMs);
    output = (output + process.readAll()).right(kKeptBytes);
    noteRunning(label, output);
    progress.check();
    if (!nextReport.hasExpired()) continue;
    nextReport.setRemainingTime(kReportEveryMs);
    const QStringList lines = lastLines(output);
    if (!lines.isEmpty() && std::exchange(reported, lines.last()) != lines.last())
      progress.report(QString("%1 says “%2”").arg(label, reported.simplified()));
  }
  noteRunning({}, {});
  const QString failure = process.exitStatus() == QProcess::CrashExit
                              ? QString("The command crashed, or was killed, as for lack of memory.")
                          : process.exitCode() != 0
                              ? QString("The command ended with status %1.").arg(process.exitCode())
                              : QString();
  return {failure, lastLines(output).join('\n')};
}

QString stoppedProgram() {
  const std::scoped_lock lock(runningMutex);
  if (runningLabel.isEmpty()) return {};
  return ProgramRun{{}, lastLines(runningOutput).join('\n')}.withOutput(runningLabel + " was still running.");
}

}  // namespace asnmf
