#pragma once

#include "core/io/sources/data_source.h"

namespace asnmf {

// The choices last made for each file, kept in the user's settings.
void rememberImport(const DataSource& source);
DataSource rememberedImport(const QString& path);
// Without the choices if they were made for the other task.
DataSource rememberedImport(const QString& path, bool asMatrix);

}  // namespace asnmf
