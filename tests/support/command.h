#pragma once

#include <QProcess>

#include <memory>

namespace asnmf::test {

struct Outcome {
  int exitCode = -1;
  QString output;
  QString errors;
};

// The real program, without a display. For tests in a folder whose name starts with "app".
std::unique_ptr<QProcess> startProgram(const QStringList& arguments);
Outcome runProgram(const QStringList& arguments);

// The rows of a CSV file without quotes, each by column name.
QList<QMap<QString, QString>> readCsvRows(const QString& path);

}  // namespace asnmf::test
