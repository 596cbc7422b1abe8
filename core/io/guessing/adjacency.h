#pragma once

#include "core/io/guessing/table_plan.h"

namespace asnmf {

// Whether rows are words of varying number, of which the first is one like the others.
bool areBaskets(SampleRows rows);

// Whether rows without a header show by themselves that each lists items: they state how many, write them as
// item:value, or are baskets.
bool showsItemLists(SampleRows rows);

inline const Answer kUserThenItems{"For a user followed by that user's items, use",
                                   {{"layout", "adjacency"}}};
inline const Answer kItemsAlone{"For one user's items alone on each line, use",
                                {{"layout", "adjacency"}, {"user-column", kNone}}};

}  // namespace asnmf
