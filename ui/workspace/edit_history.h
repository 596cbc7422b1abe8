#pragma once

#include <QUndoStack>

#include "core/study/document.h"

namespace asnmf {

// What undo goes back to. It holds no results: the document's store keeps those of earlier studies.
struct StudyState {
  struct Data {
    // Weak, so that a long history does not fill the memory with datasets.
    std::weak_ptr<const Dataset> dataset;
    DatasetFacts facts;
  };

  Study study;
  View view;
  std::vector<Data> data;  // Parallel to study.data.
};

class EditHistory : public QUndoStack {
 public:
  using Restore = std::function<void(const StudyState&)>;
  explicit EditHistory(Restore restore);

  // For an edit that is already made. `name` follows "Undo"; an empty one is taken from what changed.
  void record(const QString& name, StudyState before, StudyState after);
  // The edits of one drag become one step.
  void setDragging(bool dragging) { drag_ = dragging ? ++drags_ : 0; }

 private:
  Restore restore_;
  int drags_ = 0;
  int drag_ = 0;
};

}  // namespace asnmf
