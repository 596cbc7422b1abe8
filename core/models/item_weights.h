#pragma once

#include "core/models/model.h"

namespace asnmf {

// The items × items matrix B of a model that scores a history x as x·B.
class ItemWeights {
 public:
  struct History {
    SparseRow items;
    std::optional<Index> trainedUser;    // Whose training row it is, if anybody's.
    std::span<const Index> wanted = {};  // Where it lists any items, the others' scores may be left out.
  };

  virtual ~ItemWeights() = default;

  virtual std::size_t bytes() const = 0;
  // How many histories share the work of one call best.
  virtual int historiesACall() const = 0;
  // Adds histories[j]·B to row j of `scores`, whose rows are whole panels.
  virtual void addScores(std::span<const History> histories, Matrix& scores) const = 0;
  // B(i, item) for each i of `history`.
  virtual std::vector<float> weightsTowards(Index item, std::span<const Index> history) const = 0;
};

// `rows` has a row for each item of a history, and a column for each scored item.
std::shared_ptr<const ItemWeights> sparseItemWeights(SparseMatrix rows);

// Sets columns 0 to end − first of a panel to the weights towards trained[first] and those after it. The
// panel has a row for each of `trained`.
using FillPanel = std::function<void(Index first, Index end, Matrix& panel)>;
// Between the `trained` ones of so many items.
std::shared_ptr<const ItemWeights> denseItemWeights(std::vector<Index> trained, Index items,
                                                    const FillPanel& fill, const Progress& progress);

// Scores each row of `histories`, whose values weigh its items.
FittedPtr fittedWeights(std::shared_ptr<const ItemWeights> weights, Settings settings,
                        SparseMatrix histories);

// A ranking model whose fit is such a matrix.
class ItemWeightsModel : public Model {
 public:
  using Model::Model;

 private:
  FittedPtr trainOwn(const TrainingData& data, const FitOptions& options,
                     const Progress& progress) const final;
  virtual std::shared_ptr<const ItemWeights> weights(const TrainingData& data, const Settings& resolved,
                                                     const Progress& progress) const = 0;
};

}  // namespace asnmf
