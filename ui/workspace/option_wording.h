#pragma once

#include "core/data/dataset.h"

namespace asnmf {

// An option as the window names it: Layout: Users × items.
QString controlAndValue(const OptionValue& named);
// The same in quotes, for a sentence.
QString asControl(const OptionValue& option);

}  // namespace asnmf
