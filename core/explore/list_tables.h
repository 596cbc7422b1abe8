#pragma once

#include "core/explore/top_lists.h"
#include "core/figures/table.h"

namespace asnmf {

// One list with its scores, and the item of the history that adds most to each.
Table listTable(const Recommender& recommender, const TopList& list, const QString& title);
// The items of the history that add most to the score of one item, which the list need not hold.
Table reasonsTable(const Recommender& recommender, const TopList& list, Index item,
                   const ListOptions& options);
// Empty for a list without a loss.
QString lossSentence(const TopList& list);
// The main factors of a new user or item. Empty unless the model is AS-NMF.
QString profileSentence(const Recommender& recommender, const TopList& list);

// The latest first, or else the highest.
Table historyTable(const Recommender& recommender, Index user);

// Several models' lists for one user. A row is an item and a column a model, so that no title is cut short.
struct UserLists {
  std::vector<Recommender> recommenders;
  std::vector<TopList> lists = {};  // Parallel to those.
  std::vector<Index> items = {};    // Of the rows.
  Table table = {};                 // The item, and its place in each list.
};

// `recommenders` are not empty, and were trained on the same data. The list of number `leading` comes first.
UserLists userLists(const std::vector<Recommender>& recommenders, Index user, std::size_t leading,
                    const ListOptions& options, const Progress& progress = {});

// The first rows of what writeAllLists writes.
Table firstListsTable(const Recommender& recommender, const ListOptions& options,
                      const Progress& progress = {});

}  // namespace asnmf
