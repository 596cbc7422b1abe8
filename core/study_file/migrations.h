#pragma once

#include <QDir>
#include <QJsonObject>

#include "core/study/document.h"

namespace asnmf {

// A saved study of any released version, in the current format. `folder` holds its file. Throws Error.
QJsonObject migrated(QJsonObject saved, const QDir& folder);

// For a file up to version 3: what can only be converted once `document` has been read from migrated().
void finishVersion3(const QJsonObject& saved, Document& document);

}  // namespace asnmf
