#include "core/evaluation/evaluate.h"
#include "core/io/data_source.h"
#include "tests/models/variants.h"
#include "tests/support/test_main.h"

namespace asnmf::test {

// What default settings must reach on MovieLens-100k.
class ModelsRealDataTest : public QObject {
  Q_OBJECT

  static std::vector<Index> topTen(const Matrix& users, Index user, const Matrix& items,
                                   const SparseMatrix& hidden) {
    std::vector<Index> top;
    const TopListRequest request{user, 10};
    forEachTopList(users, items, hidden, {&request, 1}, [&](std::size_t, std::span<const ScoredItem> list) {
      for (const ScoredItem& entry : list) top.push_back(entry.item);
    });
    return top;
  }

  // Over every tenth user: how many of their trained top ten come back when their history is folded in.
  static double meanOverlap(const Model& model, const TrainingData& data, const Fit& fit) {
    double shared = 0;
    int count = 0;
    for (Index user = 0; user < data.users(); user += 10, ++count) {
      const SparseRow history = data.byUser.row(user);
      SparseMatrix hidden;
      hidden.columns = data.items();
      for (const Index item : history.indices) hidden.append(item, 1);
      hidden.endRow();
      const std::vector<Index> trained = topTen(fit.users, user, fit.items, data.byUser);
      for (const Index item : topTen(model.foldInUser(data, fit, history), 0, fit.items, hidden))
        shared += static_cast<double>(std::ranges::count(trained, item));
    }
    return shared / count;
  }

 private Q_SLOTS:
  void initTestCase() { ASNMF_REQUIRE_REAL_DATA(); }

  void rankingReachesItsFloor_data() {
    QTest::addColumn<Variant>("variant");
    QTest::addColumn<double>("floor");
    for (const auto& [name, floor] :
         {std::pair{"as-nmf", 0.43}, {"wmf", 0.43}, {"sisa", 0.41}, {"bpr", 0.37}})
      QTest::newRow(name) << Variant{&modelNamed(name), Task::Ranking, {}} << floor;
    QTest::newRow("as-nmf multiplicative")
        << Variant{&modelNamed("as-nmf"), Task::Ranking, {{"solver", "multiplicative"}}} << 0.43;
  }

  void rankingReachesItsFloor() {
    QFETCH(Variant, variant);
    QFETCH(double, floor);
    const Split split = makeSplit(*loadDataset({realData("ml-100k/u.data")}), {.rate = 80});
    const Fit fit = variant.fit(split.train, 64);
    const double ndcg = evaluate(split, fit, {10}).at({Protocol::Full, Metric::Ndcg, 10}).value;
    const double overlap = meanOverlap(*variant.model, split.train, fit);
    qInfo("Full NDCG@10 %.4f; fold-in keeps %.2f of the top ten", ndcg, overlap);
    ASNMF_VERIFY_AT_MOST(floor, ndcg);
    ASNMF_VERIFY_AT_MOST(9, overlap);
  }

  void ratingsReachTheirCeilingOnU1() {
    const DatasetPtr data = loadDataset({realData("ml-100k/u1.base"), realData("ml-100k/u1.test")});
    const Split split = makeSplit(*data, {.task = Task::Ratings, .kind = SplitKind::Given});
    QCOMPARE(split.test.entries(), 20'000);
    const Fit fit = modelNamed("as-nmf").fit(split.train, {}, {});
    const double rmse = evaluate(split, fit, {10}).at({Protocol::Ratings, Metric::Rmse, 0}).value;
    qInfo("RMSE %.4f", rmse);
    ASNMF_VERIFY_AT_MOST(rmse, 0.935);
  }
};

ASNMF_REGISTER_TEST(ModelsRealDataTest)

}  // namespace asnmf::test

#include "real_data_test.moc"
