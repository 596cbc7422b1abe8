#pragma once

#include "core/explore/top_lists.h"
#include "ui/explore/explore_page.h"

namespace asnmf {

// A table of more rows than this is of no use on screen.
inline constexpr int kLongestList = 100'000;

// Each is defined in its own file. `options` must outlive the page, which reads them when it is refreshed.
ExplorePage* makeUserPage(Workspace& workspace, const ListOptions& options);
ExplorePage* makeNewcomerPage(Workspace& workspace, const ListOptions& options, IdKind newcomer);
ExplorePage* makeFactorsPage(Workspace& workspace);
ExplorePage* makeConvergencePage(Workspace& workspace);
ExplorePage* makeForgetPage(Workspace& workspace);
ExplorePage* makeSavePage(Workspace& workspace, const ListOptions& options);

}  // namespace asnmf
