#include "ui/compare/table_dialog.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QScrollArea>
#include <QSpinBox>
#include <QTabWidget>

#include "core/base/text.h"
#include "core/report/analysis/analyses.h"
#include "core/report/common/compare_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"

namespace asnmf {
namespace {

class TableDialog : public QDialog {
 public:
  TableDialog(Workspace& workspace, QWidget* parent) : QDialog(parent), workspace_(workspace) {
    setWindowTitle("Table options");
    setAttribute(Qt::WA_DeleteOnClose);
    auto* protocols = new QTabWidget;
    protocols->setAccessibleName("Protocols");
    const Study& study = workspace.study();
    for (const Protocol protocol :
         {Protocol::Full, Protocol::Sampled, Protocol::FullShared, Protocol::Ratings}) {
      if (!study.computes(
              {protocol, metricsOf(protocol).front(), protocol == Protocol::Ratings ? 0 : study.ks.front()}))
        continue;
      const int page = protocols->addTab(buildMetricGrid(protocol), capitalised(labelOf(protocol)));
      protocols->setTabToolTip(page, plainToolTip(protocolSentence(protocol)));
      if (protocol == tableMeasures(workspace.document()).front().protocol) protocols->setCurrentIndex(page);
    }

    QWidget* columns = cardOf(inColumn({headingLabel("Columns"), {protocols, 1}}, kTight));
    QWidget* rows = cardOf(inColumn({headingLabel("Rows"), {buildRows(), 1}}, kGap));
    setLayout(inColumn(
        {{inRow({{columns, 2}, {rows, 1}}), 1}, buildFormat(), inRow({{problem_, 1}, okAndCancel(this)})}));
    resize(820, 520);
  }

  void accept() override {
    const std::vector<Measure> measures = tickedMeasures();
    if (measures.empty()) return problem_->setText("Tick at least one column.");
    workspace_.edit("changing the table", [&](Study& study, View& view) {
      if (measures != tableMeasures(workspace_.document())) view.table.measures = measures;
      view.table.decimals = decimals_->value();
      view.table.intervals = intervals_->isChecked();
      applyRows(view);
      // A dataset may have finished loading since the dialog opened.
      for (std::size_t index = 0; index < std::min(names_.size(), study.data.size()); ++index)
        study.data[index].name = names_[index]->text().simplified();
    });
    QDialog::accept();
  }

 private:
  QWidget* buildMetricGrid(Protocol protocol) {
    const std::vector<Measure> shown = tableMeasures(workspace_.document());
    const std::vector<int> ks = protocol == Protocol::Ratings ? std::vector{0} : workspace_.study().ks;
    auto* page = new QWidget;
    auto* grid = new QGridLayout(page);
    grid->setContentsMargins(kGap, kGap, 0, 0);
    int row = 0;
    for (const Metric metric : metricsOf(protocol)) {
      grid->addWidget(new QLabel(labelOf(metric)), row, 0);
      for (int column = 0; const int k : ks) {
        const Measure measure{protocol, metric, k};
        auto* box = described(new QCheckBox(k > 0 ? QString("@%1").arg(k) : QString()), measureLabel(measure),
                              QString("%1 is %2.").arg(metricLabel(measure), infoOf(metric).definition));
        box->setChecked(std::ranges::count(shown, measure) > 0);
        grid->addWidget(box, row, ++column);
        measures_.emplace_back(measure, box);
      }
      ++row;
    }
    grid->setRowStretch(row, 1);
    auto* area = new QScrollArea;
    area->setWidget(page);
    page->setAutoFillBackground(false);
    area->viewport()->setAutoFillBackground(false);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    return area;
  }

  QLayout* buildRows() {
    const Document& document = workspace_.document();
    const QString focus = document.focus();
    firstOrder_ = document.shownModels();
    // As the table has it until the user gives the focus a place.
    if (!focus.isEmpty() && !document.view.order.contains(focus))
      firstOrder_.move(firstOrder_.indexOf(focus), firstOrder_.size() - 1);
    for (const QString& model : firstOrder_) {
      const bool isFocus = model == focus;
      auto* item = new QListWidgetItem(
          document.results[document.view.dataset].labelOf(model) + (isFocus ? " (focus)" : ""), rows_);
      item->setData(Qt::UserRole, model);
      item->setData(Qt::DecorationRole, swatchOf(document.colourOf(model)));
      item->setCheckState(isFocus || !document.view.table.leftOut.contains(model) ? Qt::Checked
                                                                                  : Qt::Unchecked);
      if (isFocus) item->setFlags(item->flags() & ~Qt::ItemIsUserCheckable);
    }
    rows_->setDragDropMode(QAbstractItemView::InternalMove);
    rows_->setCurrentRow(0);

    const QString help = "Moves the selected row. You can also drag it.";
    return inColumn({rows_, inRow({actionButton("Move &up", help, [this] { moveRow(-1); }),
                                   actionButton("Move &down", help, [this] { moveRow(1); })})});
  }

  QLayout* buildFormat() {
    const Document& document = workspace_.document();
    decimals_->setRange(1, kMostDecimals);
    decimals_->setValue(document.view.table.decimals);
    intervals_->setChecked(document.view.table.intervals);
    auto* form = new QFormLayout;
    form->addRow(labelFor("De&cimals", decimals_), inRow({decimals_, Gap{kGap}, {intervals_, 1}}));
    for (std::size_t index = 0; index < document.results.size(); ++index) {
      const QString own = document.results[index].facts.ownName;
      auto* edit = described(new QLineEdit(document.study.data[index].name), "Name of " + own,
                             "What the tables and figures call this dataset.");
      edit->setPlaceholderText(own);
      names_.push_back(edit);
      QLabel* label = plainLabel("Name of " + fontMetrics().elidedText(own, Qt::ElideRight, 160));
      label->setWordWrap(false);
      form->addRow(label, edit);
    }
    return form;
  }

  void moveRow(int step) {
    const int from = rows_->currentRow();
    if (from < 0 || from + step < 0 || from + step >= rows_->count()) return;
    rows_->insertItem(from + step, rows_->takeItem(from));
    rows_->setCurrentRow(from + step);
  }

  // A metric keeps its place, with its K values together. New metrics follow.
  std::vector<Measure> tickedMeasures() const {
    std::vector<Measure> ticked;
    for (const auto& [measure, box] : measures_) {
      if (box->isChecked()) ticked.push_back(measure);
    }
    std::vector<Measure> shown = tableMeasures(workspace_.document());
    if (std::ranges::is_permutation(ticked, shown)) return shown;
    std::ranges::stable_sort(ticked, {}, [&](const Measure& measure) {
      return std::ranges::find_if(shown, [&](const Measure& other) {
        return other.protocol == measure.protocol && other.metric == measure.metric;
      });
    });
    return ticked;
  }

  void applyRows(View& view) const {
    QStringList order;
    for (int row = 0; row < rows_->count(); ++row) {
      order << rows_->item(row)->data(Qt::UserRole).toString();
      const bool isLeftOut = rows_->item(row)->checkState() == Qt::Unchecked;
      if (!isLeftOut) view.table.leftOut.removeAll(order.last());
      if (isLeftOut && !view.table.leftOut.contains(order.last())) view.table.leftOut << order.last();
    }
    if (order != firstOrder_) view.order = order;
  }

  Workspace& workspace_;
  std::vector<std::pair<Measure, QCheckBox*>> measures_;
  QListWidget* rows_ = described(
      new QListWidget, "Rows", "The ticked models are the table's rows. The figures follow the same order.");
  QStringList firstOrder_;
  QSpinBox* decimals_ = described(new QSpinBox, "Decimals", "How many decimals each value has.");
  QCheckBox* intervals_ = described(new QCheckBox("Show 95% &intervals"), "Intervals",
                                    "Adds the interval over the repeats to each value.");
  std::vector<QLineEdit*> names_;
  QLabel* problem_ = problemLabel();
};

}  // namespace

void openTableDialog(Workspace& workspace, QWidget* parent) {
  (new TableDialog(workspace, parent))->open();
}

}  // namespace asnmf
