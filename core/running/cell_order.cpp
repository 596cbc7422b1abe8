#include "core/running/cell_order.h"

#include <algorithm>
#include <tuple>

namespace asnmf {

std::pair<bool, bool> roundOf(const CellKey& key, const Study& study) {
  return {key.seed != study.seed, study.commandOf(key.model) != nullptr};
}

bool isLargeToRun(const Dataset& dataset) {
  return dataset.pairs.entries() > 5'000'000;
}

void sortForRunning(std::vector<CellKey>& keys, const Study& study, const Dataset& dataset) {
  const bool isLarge = isLargeToRun(dataset);
  std::ranges::stable_sort(keys, {}, [&](const CellKey& key) {
    const Model* model = study.modelOf(key.model);
    const bool isShownRate = key.rate == study.shownRate();
    const bool isSlow = model != nullptr && model->identity().isSlow;
    // A slow model that follows the rank slider has to start early, or its bar would come long after the
    // others. A network would hold them all up.
    const bool startsEarly =
        isSlow && model->identity().usesRank && !model->stopsOnValidation() && (isShownRate || isLarge);
    const int priority = key.model == study.boundedModel() ? 0 : startsEarly ? 1 : isSlow ? 3 : 2;
    return std::tuple(roundOf(key, study), key.seed,
                      key != study.cellKey(key.model, key.rate, study.chartRank, key.seed),
                      priority == 3 && !isLarge, !isShownRate, key.rate, priority);
  });
}

StudyPart StudyPart::parse(const QString& text) {
  const StudyPart part{text.section('/', 0, 0).toInt(), text.section('/', 1).toInt()};
  if (part.number < 1 || part.number > part.count)
    throw Error(QString("\"%1\" is no part. Write I/N with I from 1 to N, as in 2/4.").arg(text));
  return part;
}

std::vector<std::vector<CellKey>> cellsOfPart(const Study& study, StudyPart part) {
  std::vector<std::vector<CellKey>> shares(study.data.size());
  std::int64_t dealt = 0;
  for (int dataset = 0; dataset < std::ssize(shares); ++dataset) {
    std::vector<CellKey> keys = study.cellsAndSweeps(dataset);
    // Neighbours in this order cost about the same.
    std::ranges::sort(keys, {}, [](const CellKey& key) {
      return std::tie(key.model, key.rank, key.sweptSetting, key.sweptValue, key.rate, key.seed);
    });
    for (const CellKey& key : keys) {
      if (dealt++ % part.count == part.number - 1) shares[dataset].push_back(key);
    }
  }
  return shares;
}

}  // namespace asnmf
