#include "ui/explore/reasons_view.h"

#include "core/explore/list_tables.h"

namespace asnmf {

void ReasonsView::explain(const Recommender& recommender, const TopList& list, Index item,
                          const ListOptions& options) {
  jobs_.compute(
      purpose_, [=](const Progress&) { return reasonsTable(recommender, list, item, options); },
      [this](const Table& reasons) { setTable(reasons); });
}

void ReasonsView::clear() {
  jobs_.stop(purpose_);
  setTable({});
}

}  // namespace asnmf
