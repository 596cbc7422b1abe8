#pragma once

#include "core/explore/id_lookup.h"
#include "core/explore/recommender.h"
#include "core/figures/figure.h"
#include "core/figures/table.h"

namespace asnmf {

// Reads a fit whose entries are never negative. Its scores are then a sum of one layer u_k v_kᵀ a factor, and
// everything here is a share of such sums, so nothing depends on how scale is split between U and V.
// Factors are numbered from 0 by falling share, and shown from 1.
class FactorReader {
 public:
  explicit FactorReader(Recommender recommender);

  const Recommender& recommender() const { return recommender_; }
  int count() const { return static_cast<int>(factors_.size()); }
  // The factor's column in the fit.
  int column(int factor) const { return factors_[factor].column; }
  // Of the sum of all scores, for every user and item.
  double share(int factor) const { return factors_[factor].share; }
  // A rare item's weights rest on a rating or two, so top items need this many users.
  int minimumCount() const { return minimumCount_; }
  // Those with the largest weight above 0.
  std::vector<Index> topItems(int factor, int length) const;
  // The item's part of the factor.
  double weight(int factor, Index item) const;
  // The factor's part of the item's scores, summed over the users.
  double partOfItem(int factor, Index item) const;

  struct Part {
    int factor;
    double share;
  };
  // What makes up one score, largest first. `user` is a row of factors. Empty for a score of 0.
  std::vector<Part> partsOfScore(const float* user, Index item) const;

  // The same for the sum of all the scores of a user or an item.
  std::vector<Part> partsOfRow(IdKind kind, const float* row) const;

 private:
  struct Layer {
    int column;
    double userSum = 0;
    double itemSum = 0;
    double share = 0;
  };

  // `other` gives what a factor's entry in `row` is multiplied by.
  std::vector<Part> parts(const float* row, const std::function<double(const Layer&)>& other) const;

  Recommender recommender_;
  int minimumCount_;
  std::vector<Layer> factors_;
};

QString formatShare(double share);  // 4.2%, 42%
QString factorName(int factor);     // F1
// "Alien; Aliens"
QString topTitles(const FactorReader& factors, int factor, int length);

Table factorsTable(const FactorReader& factors);
Table factorItemsTable(const FactorReader& factors, int factor);
// The top items of the eight factors around `factor`, against those factors.
Figure factorHeatMap(const FactorReader& factors, int factor);

}  // namespace asnmf
