#pragma once

#include <QDir>

#include "core/study/result_store.h"

namespace asnmf {

// Results that are in no study file yet, one a file, with their per-user scores and a checksum. An
// interrupted command resumes from them, and the parts of a study meet in them. Several processes may write
// at once.
class ResultFolder {
 public:
  // It is created with its first result.
  explicit ResultFolder(const QString& path) : folder_(path) {}

  QString path() const { return folder_.path(); }

  // Safe to call from any thread. Throws Error.
  void write(const Result& result) const;

  // Hands over each result of this version of the program. Returns notes on the files that it passes over.
  QStringList read(const std::function<void(const ResultPtr&)>& take) const;

  // Removes the files once `saved` is in a study file, but only if it has the results of them all: a command
  // that left some unused may have been meant otherwise. No other process may be writing.
  void removeIfAllIn(const ResultStore& saved);

 private:
  QDir folder_;
};

}  // namespace asnmf
