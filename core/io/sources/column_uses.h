#pragma once

#include "core/io/sources/import_preview.h"

namespace asnmf {

// The uses that a user may give to a column of this table.
std::vector<ColumnUse> usesOffered(const ImportPreview& preview);
QString labelOfUse(ColumnUse use, Layout layout);

// The options under which the column has that use. The column that had it loses it, and the others keep
// theirs.
ImportOptions withUse(ImportOptions options, const ImportPreview& preview, int column, ColumnUse use);

}  // namespace asnmf
