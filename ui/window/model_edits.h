#pragma once

#include "core/study/document.h"

namespace asnmf {

// These are for variants, commands and outside models, whose names the view holds too.

// Throws Error.
void renameModel(Study& study, View& view, const QString& name, const QString& newName);
void removeModel(Study& study, View& view, const QString& name);

}  // namespace asnmf
