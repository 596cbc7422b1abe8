#pragma once

#include <QProcess>

// Reads PDF files with the programs of poppler-utils.
namespace asnmf::test {

// What a program prints; a failure to run shows in the text.
inline QString outputOf(const QString& program, const QStringList& arguments) {
  QProcess process;
  process.setProcessChannelMode(QProcess::MergedChannels);
  process.start(program, arguments);
  return process.waitForFinished() ? process.readAll() : program + ": " + process.errorString();
}

inline QString textOfPdf(const QString& path) {
  return outputOf("pdftotext", {"-raw", path, "-"});
}

// Two lines of heading and nothing more mean no bitmap.
inline bool isAllVectors(const QString& pdfPath) {
  return outputOf("pdfimages", {"-list", pdfPath}).count('\n') == 2;
}

}  // namespace asnmf::test
