#pragma once

#include <QRegularExpression>
#include <QString>

namespace asnmf {

// The name of a figure or table, which may hold a user's text, made fit to be a file's name.
inline QString fileStem(QString name) {
  static const QRegularExpression unfit(R"(^\.|[/\\:*?"<>|\p{Cc}])");
  return name.isEmpty() ? QString("untitled") : name.replace(unfit, "-");
}

}  // namespace asnmf
