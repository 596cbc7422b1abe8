#include "core/study/fit_request.h"

#include "core/study/fields.h"

namespace asnmf {

// A key is the digest of these fields. The structured bindings and the assertion stop compiling when a member
// is added, so that it cannot be left out unnoticed.

void fields(Fields& saved, Measure& measure) {
  auto& [protocol, metric, k] = measure;
  saved("protocol", protocol);
  saved("metric", metric);
  saved("k", k);
}

void fields(Fields& saved, Range& range) {
  auto& [low, high] = range;
  saved("low", low);
  saved("high", high);
}

void fields(Fields& saved, Tuning& tuning) {
  auto& [target, budget, ranges] = tuning;
  saved.optional("target", target);
  saved("budget", budget);
  saved("ranges", ranges);
}

// A struct with a base cannot be bound. These are the base, its eight members, and one too many.
template <class Request>
concept HasFurtherMember = requires {
  Request{{}, {}, {}, {}, {}, {}, {}, {}, {}, {}};
};
static_assert(!HasFurtherMember<FitRequest>);

void fields(Fields& saved, FitRequest& request) {
  auto& [model, rank, seed, settings, tune, tuning, validationPercent, command] =
      static_cast<ModelRequest&>(request);
  saved("model", model);
  saved("rank", rank);
  saved("seed", seed);
  saved("settings", settings);
  saved("tune", tune);
  saved("tuning", tuning);
  saved("validation_percent", validationPercent);
  saved("content_hash", request.contentHash);
  saved("task", request.task);
  saved("part", request.part);
  saved("split", request.split);
  saved("rate", request.rate);
  saved("cold_items", request.coldItems);
  saved.optional("events_hash", request.eventsHash);
  saved.optional("seen", request.seen);
  saved.optional("command", command.key);
}

void fields(Fields& saved, CellRequest& request) {
  [[maybe_unused]] const auto& [fit, ks, fileHash, topLists, onlyProtocol] = request;
  saved("request", request.fit);
  saved("ks", request.ks);
  saved.group("file", findModel(fit.model) == nullptr, [&](Fields& file) {
    file("hash", request.fileHash);
    file("top_lists", request.topLists);
  });
  saved.optional("only_protocol", request.onlyProtocol);
}

std::uint64_t FitRequest::key() const {
  return digest(toJson(*this));
}

std::uint64_t CellRequest::key() const {
  return digest(toJson(*this));
}

}  // namespace asnmf
