#pragma once

#include "core/explore/top_lists.h"
#include "ui/explore/explore_page.h"

namespace asnmf {

// A table of more rows than this is of no use on screen.
inline constexpr int kLongestList = 100'000;

// Each is defined in its own file. `options` must outlive the page, which reads them when it is refreshed.
ExplorePage* makeUserPage(Workspace& workspace, const ListOptions& options);
ExplorePage* makeRecommendPage(Workspace& workspace, const ListOptions& options);
ExplorePage* makeFactorsPage(Workspace& workspace);
ExplorePage* makeConvergencePage(Workspace& workspace);
ExplorePage* makeForgetPage(Workspace& workspace);

// The controls for `options`, which call `changed` after each edit.
QWidget* makeListControls(Workspace& workspace, ListOptions& options, const std::function<void()>& changed);

}  // namespace asnmf
