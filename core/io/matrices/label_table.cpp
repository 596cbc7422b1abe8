#include "core/io/matrices/label_table.h"

#include <QFileInfo>
#include <QHash>

#include <numeric>

#include "core/base/text.h"
#include "core/io/formats/image_files.h"
#include "core/io/formats/rows.h"
#include "core/io/matrices/grid.h"

namespace asnmf {

LabelTable::LabelTable(const QString& path, const QString& column, const Progress& progress)
    : name_(QFileInfo(path).fileName()) {
  const auto take = [&](const Row& row) {
    QStringList& cells = rows_.emplace_back();
    for (const std::string_view field : row.fields) cells << labelInCell(field);
  };
  forEachRow(path, take, progress);
  if (rows_.isEmpty()) throw Error(QString("%1 has no rows.").arg(name_));
  QStringList& header = rows_.first();
  // R writes no name above its row names.
  if (header.size() + 1 == rows_.last().size()) header.prepend({});
  for (qsizetype at = header.size() - 1; at >= 0; --at) {
    if (column.isEmpty() ? namesLabels(header[at]) : header[at] == column || at + 1 == column.toInt())
      labelColumn_ = at;
  }
  if (!column.isEmpty() && labelColumn_ < 0)
    throw Error(QString("%1 has no column \"%2\".").arg(name_, column));
}

std::pair<qsizetype, QList<qsizetype>> LabelTable::find(const QStringList& samples) const {
  std::pair<qsizetype, QList<qsizetype>> best{-1, QList<qsizetype>(samples.size(), -1)};
  for (qsizetype column = 0; rows_.last().size() > 1 && column < rows_.last().size(); ++column) {
    QHash<QString, qsizetype> rowOf;
    for (qsizetype row = 0; row < rows_.size(); ++row) rowOf[rows_[row].value(column)] = row;
    QList<qsizetype> found;
    // An image may be named without its folder or its suffix.
    for (const QString& sample : samples) {
      const QString file = sample.section('/', -1);
      found << rowOf.value(
          sample, isImageName(file) ? rowOf.value(file, rowOf.value(file.section('.', 0, -2), -1)) : -1);
    }
    if (column != labelColumn_ && found.count(-1) < best.second.count(-1)) best = {column, found};
  }
  return best;
}

qsizetype LabelTable::countNamed(const QStringList& samples) const {
  return samples.size() - find(samples).second.count(-1);
}

QStringList LabelTable::labelsOf(const QStringList& samples, bool haveNames) const {
  auto [nameColumn, rows] = find(samples);
  const qsizetype last = rows_.last().size() - 1;
  // A table that counts from 0 has most of the numbers of unnamed samples, each one row too late.
  if ((last == 0 || (!haveNames && rows.contains(-1))) && fitsInOrder(samples.size())) {
    std::iota(rows.begin(), rows.end(), rows_.size() - samples.size());
    nameColumn = last - 1;
  } else if (last == 0) {
    throw Error(QString("%1 has %2 for %3.")
                    .arg(name_, formatCount(rows_.size(), "label"), formatCount(samples.size(), "sample")));
  } else if (nameColumn < 0) {
    throw Error(QString("%1 names none of the samples, such as \"%2\".").arg(name_, samples.first()));
  }
  const qsizetype column = labelColumn_ >= 0 ? labelColumn_ : nameColumn == last ? 0 : nameColumn + 1;
  QStringList labels;
  for (const qsizetype row : rows) labels << rows_.value(row).value(column);
  return labels;
}

}  // namespace asnmf
