#pragma once

#include <QMap>
#include <QStringList>

#include <string>
#include <utility>
#include <vector>

#include "core/io/streams/byte_stream.h"

// Hugging Face, Spark, Dask, Arrow and DuckDB write one table as many Parquet files, which their names show
// to be its parts.

namespace asnmf {

// The part files among the members of a folder or archive, in order, by the name that their table would have
// as one file: data/train.parquet for data/train-00000-of-00002.parquet, and ratings.parquet for
// ratings/year=2024/part-0.parquet. Parts at the top are named after their container.
QMap<QString, QStringList> findTableParts(const Input& container, const QStringList& members);

// The columns that folders such as year=2024 give every row of a part, each as its name and its cell.
using Partition = std::vector<std::pair<std::string, std::string>>;
Partition partitionOf(const QString& part);

// A warning if the input is only some of the parts of its table, and otherwise empty.
QString warningAboutParts(const Input& input);

}  // namespace asnmf
