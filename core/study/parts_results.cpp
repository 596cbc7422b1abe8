#include "core/study/parts_results.h"

#include "core/study/fields.h"

namespace asnmf {

void fields(Fields& saved, RankRange& ranks) {
  saved("first", ranks.first);
  saved("last", ranks.last);
}

void fields(Fields& saved, PartsRequest& request) {
  saved("content_hash", request.contentHash);
  saved("loss", request.loss);
  saved("seed", request.seed);
  saved.optional("rank", request.rank);
  saved.optional("rate", request.rate);
  saved.optional("ranks", request.ranks);
  saved.optional("choice_rate", request.choiceRate);
}

std::uint64_t PartsRequest::key() const {
  return digest(toJson(*this));
}

}  // namespace asnmf
