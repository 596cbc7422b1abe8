#pragma once

#include <set>

#include "core/explore/known_values.h"
#include "core/explore/recommender.h"

namespace asnmf {

struct ListOptions {
  int length = 10;
  // An item is listed only with this many training pairs. 0 stands for defaultMinimumCount.
  int minimumCount = 0;
  std::set<Index> excluded = {};   // Items that are never listed, and never given as a reason.
  OptionWording wording = asFlag;  // For the note that advises a minimum rating.
};

// 1 for ranking. A predicted rating takes no account of how few ratings it rests on, so that an item with one
// top rating would head every list: the default leaves out the rarest items, which together hold at most 1%
// of the ratings.
int defaultMinimumCount(const TrainingData& data);

struct Suggestion {
  Index index;  // An item, or for a new item a user.
  float score;  // For the ratings task, the predicted rating in the file's units, clipped to the scale.
  std::optional<Index> because =
      {};  // The item of the history that adds most to the score, if any adds to it.
};

// Best first, by the score before clipping. Of equal scores the one with more training data comes first, so
// popularity decides wherever the model knows nothing.
struct TopList {
  IdKind kind = IdKind::Item;  // Of the entries.
  std::vector<Suggestion> entries = {};
  // What scored it, and which of that model's users it is the list of.
  FittedPtr model = {};
  Index owner = 0;
  QStringList notes = {};  // Sentences on whatever makes the list less than it seems.
  // Of a new item under AS-NMF: L(x), and ‖x‖², which it cannot pass.
  std::optional<double> loss = {};
  double largestLoss = 0;
  SparseMatrix history = {};  // One row: what the model was told of the owner.
  bool isSimilarity = false;  // The items are like one item, and for nobody.

  bool hasReasons() const { return kind == IdKind::Item && !isSimilarity; }
};

// Never lists an item without training data, nor one that the user has in training, unless seen items are
// allowed. With all the data it also leaves out the user's other pairs, such as dislikes and returns.
TopList listForUser(const Recommender& recommender, Index user, const ListOptions& options,
                    const Progress& progress = {});
// Under a factor model, the items whose rows of V have the largest cosine with this one's. Under any other,
// the list of a user who has only this item. Throws Error for a model that relates no items.
TopList listSimilarTo(const Recommender& recommender, Index item, const ListOptions& options,
                      const Progress& progress = {});

// The lists of every user, or the similar items of every item that is not excluded, in the order of the ids
// and a block at a time. Returns notes.
QStringList forEachList(
    const Recommender& recommender, IdKind owners, const ListOptions& options,
    const std::function<void(Index firstOwner, std::span<const std::vector<Suggestion>>)>& take,
    const Progress& progress = {});

// Throws Error where the model cannot list anything for such a newcomer.
void requireNewcomer(const Model& model, IdKind newcomer);

// By folding in, without retraining: items for a new user (IdKind::User), or users for a new item.
TopList listForNewcomer(const Recommender& recommender, IdKind newcomer, const KnownValues& known,
                        const ListOptions& options, const Progress& progress = {});

}  // namespace asnmf
