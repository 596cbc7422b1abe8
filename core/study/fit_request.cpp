#include "core/study/fit_request.h"

#include <bit>

#include "core/base/random.h"

namespace asnmf {

// The structured bindings stop compiling when a field is added, so it cannot be left out of the key
// unnoticed.

std::uint64_t FitRequest::key() const {
  const auto& [modelName, wantedRank, fitSeed, fixed, isTuned, search, validationSize] =
      static_cast<const ModelRequest&>(*this);
  const auto& [target, budget, ranges] = search;
  const auto [protocol, metric, k] = target.value_or(Measure());
  std::uint64_t key = keyOf(purpose("fit"), contentHash, task, part, split, rate, coldItems,
                            keyOfText(modelName.toStdString()), wantedRank, fitSeed, keyOfSettings(fixed),
                            isTuned, target.has_value(), protocol, metric, k, budget, validationSize);
  for (const auto& [name, range] : ranges) {
    key = keyOf(key, keyOfText(name.toStdString()), std::bit_cast<std::uint64_t>(range.low),
                std::bit_cast<std::uint64_t>(range.high));
  }
  return key;
}

std::uint64_t CellRequest::key() const {
  const auto& [ofFit, listLengths, ofFile, isTopLists, protocol] = *this;
  std::uint64_t key =
      keyOf(purpose("cell"), ofFit.key(), ofFile, isTopLists, protocol.value_or(Protocol::Ratings));
  for (const int k : listLengths) key = keyOf(key, k);
  return key;
}

}  // namespace asnmf
