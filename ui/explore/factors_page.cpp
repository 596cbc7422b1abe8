#include "core/explore/factors.h"
#include "ui/explore/model_page.h"
#include "ui/explore/pages.h"
#include "ui/export/figure_view.h"
#include "ui/tables/table_view.h"

namespace asnmf {
namespace {

// AS-NMF's factors, the selected one's top items, and a heat map of its neighbours.
class FactorsPage : public ModelPage {
 public:
  explicit FactorsPage(Workspace& workspace) : ModelPage(workspace, "explore factors") {
    addPartChoice(TrainedOn::AllData);
    setContent(splitPanes(Qt::Horizontal, {splitPanes(Qt::Vertical, {factors_, items_}, {1, 1}), heatMap_},
                          {47, 53}));
    connect(factors_, &TableView::currentRowChanged, this, [this](int row) {
      if (row < 0 || row == selected_) return;
      selected_ = row;
      requestRefresh();
    });
  }

  Explanations explain() const override {
    return {{"Factor",
             "A group of items that the same users tend to have. AS-NMF builds every score by adding up "
             "factors, and never subtracts one, so each can be read by its top items."},
            {"Heat map",
             "How much of each item's scores comes from each factor. A dark block is a factor with items of "
             "its own."}};
  }

 private:
  void dropResults() override {
    ModelPage::dropResults();
    reader_.reset();
    selected_ = 0;
  }

  void showResults() override {
    if (models().empty()) return;
    if (!reader_) return readFactors();
    query(
        [reader = reader_, factor = selected_](const Progress&) {
          return std::pair(factorItemsTable(*reader, factor), factorHeatMap(*reader, factor));
        },
        [this](const auto& shown) {
          items_->setTable(shown.first);
          heatMap_->setFigure(shown.second);
          showContent();
        });
  }

  void readFactors() {
    query(
        [model = models().front()](const Progress&) {
          const auto reader = std::make_shared<const FactorReader>(model);
          return std::pair(reader, factorsTable(*reader));
        },
        [this](const auto& read) {
          reader_ = read.first;
          factors_->setTable(read.second);
          factors_->setCurrentRow(selected_);
          showResults();
        });
  }

  std::shared_ptr<const FactorReader> reader_;
  int selected_ = 0;
  TableView* factors_ = new TableView;
  TableView* items_ = new TableView;
  FigureView* heatMap_ = new FigureView;
};

}  // namespace

ExplorePage* makeFactorsPage(Workspace& workspace) {
  return new FactorsPage(workspace);
}

}  // namespace asnmf
