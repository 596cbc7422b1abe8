#pragma once

#include "core/io/matrices/matrix_source.h"
#include "core/running/parts_runner.h"
#include "ui/parts/parts_pages.h"
#include "ui/tables/table_view.h"

namespace asnmf {

// The weights, loss and label of samples that the parts have not seen. They follow the fit, and are not
// saved.
class NewSamplesPage : public PartsPage {
 public:
  explicit NewSamplesPage(Workspace& workspace);

  // A table, an image, or a folder or archive of images. Returns at once.
  void open(const QString& path);

 private:
  void refresh() override;
  void predict(const PartsResults& results);
  void chooseFile();
  bool isCurrent() const;

  NewSamples given_;
  Prediction prediction_;
  // The fits that `prediction_` is of, and that the last job was started for.
  std::shared_ptr<const FittedParts> predicted_;
  std::shared_ptr<const FittedParts> started_;
  Index shown_ = 0;
  TableView* table_ = new TableView;
};

}  // namespace asnmf
