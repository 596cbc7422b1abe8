#pragma once

#include <QJsonObject>

#include "core/study/view.h"

namespace asnmf {

QJsonObject toJson(const View& view);
// Throws Error.
View viewFromJson(const QJsonObject& saved);

}  // namespace asnmf
