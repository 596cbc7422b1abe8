#pragma once

#include <QMap>
#include <QStringList>

#include "core/io/streams/byte_stream.h"

// Many tools write one table as many files, which their names show to be its parts.

namespace asnmf {

// The part files among the members of a folder or archive, in order, by the name that their table would have
// as one file: data/train.parquet for data/train-00000-of-00002.parquet, and ratings.parquet for
// ratings/year=2024/part-0.parquet. Parts at the top are named after their container.
QMap<QString, QStringList> findTableParts(const Input& container, const QStringList& members);

// With part.10 after part.9, which matters to --time-from-order.
QStringList inOrderOfNumbers(const QStringList& names);

// A warning if the input is only some of the parts of its table, and otherwise empty.
QString warningAboutParts(const Input& input);

}  // namespace asnmf
