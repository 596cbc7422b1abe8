#pragma once

#include <QString>

#include <stdexcept>

namespace asnmf {

// A failure that the user can act on. The message is plain text in whole sentences and names the cause.
class Error : public std::runtime_error {
 public:
  explicit Error(const QString& message) : std::runtime_error(message.toStdString()) {}
  QString message() const { return QString::fromUtf8(what()); }
};

// Unwinds work that the user stopped. It is no failure, so it is no Error.
class Stopped : public std::exception {
 public:
  const char* what() const noexcept override { return "Stopped."; }
};

}  // namespace asnmf
