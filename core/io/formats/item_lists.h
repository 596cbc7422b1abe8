#pragma once

#include "core/io/formats/table_sample.h"

namespace asnmf {

// One cell may hold all of a user's items: "milk; eggs", or ['Toy Story', 'Heat'] as in Python and JSON.

bool isBracketedList(std::string_view cell);

// Whether a column surely holds lists: in brackets, or of varying numbers of codes, as in "N1 N2 N3".
bool holdsLists(SampleRows rows, int column);

// What stands between the items in this column; a space if nothing else does.
char listSeparatorOf(SampleRows rows, int column);

// The items, without brackets and quotes. They point into `cell`.
std::vector<std::string_view> splitList(std::string_view cell, char separator);

}  // namespace asnmf
