#pragma once

#include <QMap>

#include <functional>
#include <memory>
#include <variant>

#include "core/study/cell_result.h"
#include "core/study/comparison.h"
#include "core/study/parts_results.h"
#include "core/study/stability_results.h"

namespace asnmf {

// How long one fit took with the machine to itself.
struct FitTime {
  static constexpr const char* kKind = "fit time";

  FitRequest request;
  double seconds = 0;
  int threads = 0;
};

// Whatever is computed from data. Each kind holds the request that it answers.
using Result = std::variant<CellResult, PairTests, FitTime, ItemHoldout, HoldoutFailure, Churn, RankSweep,
                            ValidationCurve, FittedParts, PartsSurvey, ScoredLabels>;
using ResultPtr = std::shared_ptr<const Result>;

// The version of asnmf whose defaults chose its settings. Empty up to 1.3, and for a kind without settings.
QString resolvedBy(const Result& result);

// The one memory of results: of the window and its undo, a study file, a resumed run and the parts of a
// study. It is a value that is cheap to copy, so a job works on a copy, which is merged back.
class ResultStore {
 public:
  // A hash of the fit's request in canonical JSON, and one of the rest of the result's request.
  using Key = std::pair<std::uint64_t, std::uint64_t>;
  static Key keyOfResult(const Result& result);

  // The newest result of this kind and fit that `fits`; or null.
  template <class Kind, class Fits>
  std::shared_ptr<const Kind> find(std::uint64_t fitKey, Fits fits) const {
    const Entry* newest = nullptr;
    for (auto entry = entries_.lowerBound({fitKey, 0});
         entry != entries_.end() && entry.key().first == fitKey; ++entry) {
      const Kind* result = std::get_if<Kind>(entry->result.get());
      if (result != nullptr && (newest == nullptr || entry->made > newest->made) && fits(*result))
        newest = &*entry;
    }
    if (newest == nullptr) return nullptr;
    return {newest->result, std::get_if<Kind>(newest->result.get())};
  }
  template <class Kind>
  std::shared_ptr<const Kind> find(std::uint64_t fitKey) const {
    return find<Kind>(fitKey, [](const Kind&) { return true; });
  }
  std::shared_ptr<const CellResult> find(const CellRequest& request) const;
  // Null where there is none.
  ResultPtr at(const Key& key) const { return entries_.value(key).result; }

  // The least recently used first.
  std::vector<ResultPtr> all() const;
  // Those of one kind, in that order, for as long as the store holds them.
  template <class Kind>
  std::vector<const Kind*> all() const {
    std::vector<const Kind*> found;
    for (const ResultPtr& result : all()) {
      if (const Kind* ofKind = std::get_if<Kind>(result.get())) found.push_back(ofKind);
    }
    return found;
  }

  // These two replace the result of the same request. Only a new one is told to the listener.
  void put(const ResultPtr& result);
  template <class Kind>
  std::shared_ptr<const Kind> record(Kind computed) {
    const auto result = std::make_shared<const Result>(std::move(computed));
    if (listener_) listener_(*result);
    put(result);
    return {result, std::get_if<Kind>(result.get())};
  }
  // Copies of the store tell it too, from their own threads.
  void listen(std::function<void(const Result&)> listener) { listener_ = std::move(listener); }

  // Of two results of one request, the one that was put later stays.
  void merge(const ResultStore& other);
  void removeIf(const std::function<bool(const Result&)>& isUnwanted);
  // Limits what it holds beyond `inUse`, by forgetting what has been out of use for longest.
  void trim(const ResultStore& inUse);

 private:
  struct Entry {
    ResultPtr result;
    std::int64_t made = 0;  // These two are by a counter that all stores share.
    std::int64_t used = 0;
  };
  std::vector<Key> keysByUse() const;

  QMap<Key, Entry> entries_;
  std::function<void(const Result&)> listener_;
};

}  // namespace asnmf
