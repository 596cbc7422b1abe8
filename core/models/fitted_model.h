#pragma once

#include <memory>

#include "core/data/training_data.h"
#include "core/kernels/scoring.h"
#include "core/models/settings.h"

namespace asnmf {

enum class IdKind { User, Item };

// A model whose score for (user, item) is users.row(user) · items.row(item). A bias is a column, and a mean
// of several models' scores is their columns side by side. Ratings are shifted like TrainingData::byUser.
struct Factors {
  Matrix users;
  Matrix items;
  Settings settings = {};  // As resolved.
  int iterations = 0;

  // One row each, for a model that shrinks towards its mean user and item. A row without training data is
  // then that mean, and otherwise 0.
  Matrix meanUser = {};
  Matrix meanItem = {};
  // The items that `users` were fitted against, where a refit has replaced them.
  Matrix firstItems = {};
  // Users × items, where a history's items are not weighed alike: `users` is this times `firstItems`.
  SparseMatrix historyWeights = {};
  std::vector<Matrix> inner = {};  // What else a network needs to fold in a newcomer.

  bool isCentred() const { return meanUser.rows() > 0; }
  const Matrix& itemsForFoldIn() const { return firstItems.rows() > 0 ? firstItems : items; }
  std::size_t bytes() const {
    std::size_t sum = users.bytes() + items.bytes() + firstItems.bytes() + historyWeights.bytes();
    for (const Matrix& matrix : inner) sum += matrix.bytes();
    return sum;
  }
};

struct ScoreRequest {
  Index user;
  std::vector<Index> items;
  std::vector<float> scores = {};  // The answer, one for each of `items`.
};

// What evaluation needs of a model, so that built-in and outside models pass through the same protocols.
class Scorer {
 public:
  virtual ~Scorer() = default;

  // A score is NaN where the model has none.
  virtual void score(std::span<ScoreRequest> requests, const Progress& progress) const = 0;
  // In the same bits. A list is cut short where the model does not say how it goes on.
  virtual void topLists(const TopListQuery& query, const TakeList& take, const Progress& progress) const = 0;
  // The length at which its lists were cut, or 0. A shorter list is all that the model has to offer.
  virtual int listLength() const { return 0; }
};

class FittedModel;
using FittedPtr = std::shared_ptr<const FittedModel>;

// A trained model of any kind. Immutable, and safe to use from any thread. `data` is what it was trained on.
class FittedModel : public Scorer {
 public:
  // As resolved: every setting that applies has its value.
  virtual const Settings& settings() const = 0;
  virtual std::size_t bytes() const = 0;

  // The same model with a user for each row of `histories`, which is shifted like data.byUser.
  virtual FittedPtr forNewUsers(const TrainingData& data, const SparseMatrix& histories,
                                const Progress& progress) const = 0;
  // With one user, number 0.
  FittedPtr forNewUser(const TrainingData& data, SparseRow known) const {
    return forNewUsers(data, SparseMatrix::ofRow(known, data.items()), {});
  }
  // A new item takes the place of that user, and the users that of the items. Null where the model cannot.
  virtual FittedPtr forNewItem(const TrainingData& /*data*/, SparseRow /*known*/) const { return nullptr; }

  // Null for a model without factors.
  virtual const Factors* factors() const { return nullptr; }
  // Row j: what each item of `history` adds to the user's score of items[j]. No rows where the history plays
  // no part. `history` is the user's row of data.byUser, or of those that were folded in.
  virtual Matrix partsFromHistory(const TrainingData& /*data*/, Index /*user*/, SparseRow /*history*/,
                                  std::span<const Index> /*items*/) const {
    return {};
  }
};

}  // namespace asnmf
