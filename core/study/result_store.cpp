#include "core/study/result_store.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "core/base/random.h"
#include "core/study/fields.h"

namespace asnmf {
namespace {

std::atomic<std::int64_t> storeClock = 0;

ResultStore::Key storeKeyOf(const CellResult& cell) {
  return {cell.request.fit.key(), cell.request.key()};
}

ResultStore::Key storeKeyOf(const PairTests& tests) {
  return {tests.cellsKey, 0};
}

ResultStore::Key storeKeyOf(const ItemHoldout& holdout) {
  return {holdout.request.key(), digest(toJson(holdout.scale))};
}

ResultStore::Key storeKeyOf(const Churn& churn) {
  return {churn.request.key(), keyOf(churn.filesKey, digest(toJson(churn.ks)))};
}

ResultStore::Key storeKeyOf(const RankSweep& sweep) {
  return {sweep.request.key(), sweep.plannedRanks};
}

ResultStore::Key storeKeyOf(const auto& ofOneFit) {
  return {ofOneFit.request.key(), 0};
}

}  // namespace

QString resolvedBy(const Result& result) {
  const auto versionOf = [](const auto& ofKind) -> QString {
    if constexpr (requires { ofKind.resolution; }) return ofKind.resolution.version;
    if constexpr (requires { ofKind.version; }) return ofKind.version;
    return {};
  };
  return std::visit(versionOf, result);
}

ResultStore::Key ResultStore::keyOfResult(const Result& result) {
  return std::visit(
      [](const auto& ofKind) {
        const auto [fit, rest] = storeKeyOf(ofKind);
        return Key(fit, keyOf(keyOfText(ofKind.kKind), rest));
      },
      result);
}

std::shared_ptr<const CellResult> ResultStore::find(const CellRequest& request) const {
  return find<CellResult>(request.fit.key(), [&](const CellResult& cell) { return cell.request == request; });
}

std::vector<ResultStore::Key> ResultStore::keysByUse() const {
  std::vector<Key> keys(entries_.keyBegin(), entries_.keyEnd());
  std::ranges::sort(keys, {}, [&](const Key& key) { return entries_.find(key)->used; });
  return keys;
}

std::vector<ResultPtr> ResultStore::all() const {
  std::vector<ResultPtr> results;
  for (const Key& key : keysByUse()) results.push_back(at(key));
  return results;
}

void ResultStore::put(const ResultPtr& result) {
  const std::int64_t now = ++storeClock;
  entries_[keyOfResult(*result)] = {result, now, now};
}

void ResultStore::merge(const ResultStore& other) {
  if (entries_.isEmpty()) entries_ = other.entries_;
  if (entries_.isSharedWith(other.entries_)) return;
  for (auto offered = other.entries_.begin(); offered != other.entries_.end(); ++offered) {
    if (entries_.value(offered.key()).made < offered->made) entries_[offered.key()] = *offered;
  }
}

void ResultStore::removeIf(const std::function<bool(const Result&)>& isUnwanted) {
  entries_.removeIf([&](const auto& entry) { return isUnwanted(*entry->result); });
}

void ResultStore::trim(const ResultStore& inUse) {
  constexpr int kMostOfAKind = 600;
  constexpr int kMostChurn = 150;  // It is saved with the users' own values.
  constexpr std::size_t kMostPartsBytes = 250'000'000;
  constexpr std::size_t kMostUserScoreBytes = 250'000'000;
  std::array<int, std::variant_size_v<Result>> counts{};
  std::size_t bytes = 0;
  std::size_t partsBytes = 0;
  std::vector<Key> keys = keysByUse();
  for (const Key& key : keys) {
    if (inUse.at(key)) entries_[key].used = ++storeClock;
  }
  std::ranges::reverse(keys);
  for (const Key& key : keys) {
    if (inUse.at(key)) continue;
    const ResultPtr result = at(key);
    const auto* cell = std::get_if<CellResult>(result.get());
    const auto* parts = std::get_if<FittedParts>(result.get());
    if (++counts[result->index()] > (std::holds_alternative<Churn>(*result) ? kMostChurn : kMostOfAKind) ||
        (parts != nullptr && (partsBytes += parts->bytes()) > kMostPartsBytes)) {
      entries_.remove(key);
    } else if (cell != nullptr && cell->hasUserScores() && (bytes += cell->bytes()) > kMostUserScoreBytes) {
      entries_[key].result = std::make_shared<const Result>(cell->withoutUserScores());
    }
  }
}

}  // namespace asnmf
