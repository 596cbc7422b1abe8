#include "core/study/document.h"

namespace asnmf {

void Document::alignResults() {
  results.resize(study.data.size());
  for (int dataset = 0; dataset < std::ssize(results); ++dataset) results[dataset].alignWith(study, dataset);
}

}  // namespace asnmf
