#pragma once

#include "core/explore/top_lists.h"
#include "ui/tables/table_view.h"
#include "ui/workspace/job_queue.h"

namespace asnmf {

// Why a model lists one item.
class ReasonsView : public TableView {
 public:
  // `purpose` names its job.
  ReasonsView(JobQueue& jobs, QString purpose) : jobs_(jobs), purpose_(std::move(purpose)) {}

  void explain(const Recommender& recommender, const TopList& list, Index item, const ListOptions& options);
  void clear();

 private:
  JobQueue& jobs_;
  QString purpose_;
};

}  // namespace asnmf
