#include "tests/support/command.h"

#include <QCoreApplication>

#include "tests/support/test_main.h"

namespace asnmf::test {

std::unique_ptr<QProcess> startProgram(const QStringList& arguments) {
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  for (const char* variable : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) environment.remove(variable);
  auto process = std::make_unique<QProcess>();
  process->setProcessEnvironment(environment);
  process->start(QCoreApplication::applicationDirPath() + "/asnmf", arguments);
  return process;
}

Outcome runProgram(const QStringList& arguments) {
  const std::unique_ptr<QProcess> process = startProgram(arguments);
  const bool exited = process->waitForFinished(600'000) && process->exitStatus() == QProcess::NormalExit;
  return {exited ? process->exitCode() : -1, process->readAllStandardOutput(),
          process->readAllStandardError()};
}

QList<QMap<QString, QString>> readCsvRows(const QString& path) {
  QStringList lines = QString(readFile(path)).split('\n', Qt::SkipEmptyParts);
  const QStringList header = lines.takeFirst().split(',');
  QList<QMap<QString, QString>> rows;
  for (const QString& line : lines) {
    QMap<QString, QString>& row = rows.emplace_back();
    for (int column = 0; column < header.size(); ++column)
      row[header[column]] = line.section(',', column, column);
  }
  return rows;
}

}  // namespace asnmf::test
