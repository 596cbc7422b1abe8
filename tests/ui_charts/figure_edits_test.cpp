#include "core/report/common/figure_edits.h"

#include "core/figures/figure_data.h"
#include "tests/support/test_main.h"
#include "tests/ui_charts/many_models.h"

namespace asnmf {

class FigureEditsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void coloursAndOrderGoByModel() {
    View view;
    view.order = {"BPR", "Absent", "WMF"};
    view.colours["WMF"] = "#123456";
    Figure bars = test::groupsFigure(4);
    bars.series.insert(bars.series.begin() + 1, {.name = "Bound"});
    bars = edited(bars, view);
    QCOMPARE(modelsOf(bars), QStringList({"BPR", "WMF", "AS-NMF", "SISA"}));
    QCOMPARE(bars.series[1].name, "Bound");
    QCOMPARE(bars.series[2].colour, "#123456");
    const Figure dots = edited(test::differencesFigure(4), view);
    QCOMPARE(modelsOf(dots), QStringList({"BPR", "WMF", "SISA"}));
    QVERIFY(dots.dotPlot && dots.dotPlot->rows[1].colour == "#123456");
  }

  void anAxisTitleLabelsOnlyTheQuantityItWasWrittenFor() {
    Figure figure = test::groupsFigure(3);
    View view;
    view.yTitles[axisTitleKey(figure, figure.y)] = "Quality";
    QCOMPARE(view.yTitles.firstKey(), "groups|NDCG@10");
    QCOMPARE(edited(figure, view).y.title, "Quality");
    figure.y.title = "Recall@10";
    QCOMPARE(edited(figure, view).y.title, "Recall@10");
  }

  void editingTwiceChangesNothing() {
    View view;
    view.order = {"WMF"};
    view.titles["groups"] = "Mine";
    view.yTitles = {{"groups|NDCG@10", "NDCG"}, {"groups|NDCG", "Another"}};
    const Figure once = edited(test::groupsFigure(3), view);
    QCOMPARE(once.title, "Mine");
    QCOMPARE(toCsv(edited(once, view)), toCsv(once));
  }

  void reorderingSomeKeepsTheOthersPlaces() {
    QCOMPARE(reordered({"a", "b", "c", "d"}, {"d", "new", "b"}), QStringList({"a", "d", "c", "new", "b"}));
  }
};

ASNMF_REGISTER_TEST(FigureEditsTest)

}  // namespace asnmf

#include "figure_edits_test.moc"
