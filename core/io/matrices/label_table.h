#pragma once

#include <QStringList>

#include "core/base/progress.h"

namespace asnmf {

// A file of samples' names and labels, or of their labels alone, in order.
class LabelTable {
 public:
  // `column` is the labels' name or number, or empty. Throws Error.
  LabelTable(const QString& path, const QString& column, const Progress& progress);

  // How many of these it names.
  qsizetype countNamed(const QStringList& samples) const;
  // Whether it has a row for each of so many samples, with or without a header.
  bool fitsInOrder(qsizetype samples) const { return rows_.size() == samples || rows_.size() == samples + 1; }
  // One for each sample, and empty where it has none. Throws Error.
  QStringList labelsOf(const QStringList& samples, bool haveNames) const;

 private:
  // Its column with the most of them, and their rows by sample, or −1.
  std::pair<qsizetype, QList<qsizetype>> find(const QStringList& samples) const;

  QString name_;
  QList<QStringList> rows_;
  qsizetype labelColumn_ = -1;
};

}  // namespace asnmf
