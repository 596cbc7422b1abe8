#pragma once

#include "core/study/document.h"

namespace asnmf {

// The methods section, written from the study's actual settings: one string a paragraph.
QStringList methodsParagraphs(const Document& document);
// The works that it cites.
QStringList citedWorks(const Document& document);

}  // namespace asnmf
