#pragma once

#include <QDir>
#include <QJsonObject>

namespace asnmf {

// A study file of any earlier format version, as the present version would have saved it. `folder` is where
// the file lies. Throws Error.
QJsonObject migrated(QJsonObject saved, const QDir& folder);

}  // namespace asnmf
