#pragma once

#include "core/models/co_occurrence.h"
#include "core/models/item_weights.h"

namespace asnmf {

// A model whose weights keep each item's strongest `neighbours`.
class NeighbourModel : public ItemWeightsModel {
 public:
  using ItemWeightsModel::ItemWeightsModel;

  double bytesNeeded(Index /*users*/, Index items, std::int64_t pairs,
                     const FitOptions& options) const override {
    return neighbourBytes(items, pairs, neighboursIn(options.settings));
  }

 protected:
  static constexpr int kNeighbours = 200;

  static SettingSpec neighboursSpec(const QString& help) {
    return integerSetting("neighbours", "Neighbours k", help, 1, 5000);
  }
  static int neighboursIn(const Settings& settings) {
    return static_cast<int>(settings.value("neighbours", kNeighbours).toDouble());
  }
};

}  // namespace asnmf
