#pragma once

#include "core/tuning/tuning.h"

namespace asnmf {

// Which of a dataset's pairs a model is trained on.
enum class TrainedOn {
  Split,    // The training part of a split.
  AllData,  // For a model that is to be used rather than tested.
  Items     // A random share of the items, whatever the study's split.
};

// Which data a request is about. A Dataset converts to it, and so do its saved facts.
struct DataHashes {
  template <class Data>
  DataHashes(const Data& data) : content(data.contentHash), events(data.eventsHash) {}

  // Of all that a split of this kind depends on.
  std::uint64_t ofSplit(SplitKind kind) const { return content + (infoOf(kind).usesTimes ? events : 0); }

  std::uint64_t content;
  std::uint64_t events;
};

// All that a fit depends on. Equal requests give the same fit, so this is also what tells whether a result is
// out of date.
struct FitRequest : ModelRequest {
  std::uint64_t contentHash = 0;
  Task task = Task::Ranking;
  TrainedOn part = TrainedOn::Split;
  SplitKind split = SplitKind::Random;      // Also how all the data are validated. Random for Items.
  int rate = 0;                             // 0 where the part has none.
  ColdItems coldItems = ColdItems::Missed;  // For its validation and its test.
  std::uint64_t eventsHash = 0;             // 0 but for a split by time.
  Seen seen = Seen::Excluded;

  SplitSpec splitSpec() const {
    return {task, split, rate, static_cast<std::uint64_t>(seed), coldItems, seen};
  }
  std::uint64_t key() const;

  bool operator==(const FitRequest&) const = default;
};

// All that a fit's scores depend on.
struct CellRequest {
  FitRequest fit;
  std::vector<int> ks;
  // For an outside model: a hash of its file's content, and how that is read.
  std::uint64_t fileHash = 0;
  bool topLists = false;
  std::optional<Protocol> onlyProtocol = {};

  std::uint64_t key() const;

  bool operator==(const CellRequest&) const = default;
};

}  // namespace asnmf
