#include "core/evaluation/evaluate.h"
#include "core/evaluation/predictor.h"
#include "core/io/sources/data_source.h"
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
    forEachTopList(users, items, {{&request, 1}, hidden}, [&](std::size_t, std::span<const ScoredItem> list) {
      for (const ScoredItem& entry : list) top.push_back(entry.item);
    });
    return top;
  }

  // Over every tenth user: how many of their trained top ten come back when their history is folded in.
  static double meanOverlap(const FactorModel& model, const TrainingData& data, const Factors& fit) {
    double shared = 0;
    int count = 0;
    for (Index user = 0; user < data.users(); user += 10, ++count) {
      const SparseRow history = data.byUser.row(user);
      SparseMatrix hidden;
      hidden.columns = data.items();
      for (const Index item : history.indices) hidden.append(item, 1);
      hidden.endRow();
      const std::vector<Index> trained = topTen(fit.users, user, fit.items, data.byUser);
      for (const Index item :
           topTen(foldInOne(model, data, fit, IdKind::User, history), 0, fit.items, hidden))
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
    const Factors fit = variant.fit(split.train, 64);
    const double ndcg = evaluate(split, *fittedOf(fit), {10}).at({Protocol::Full, Metric::Ndcg, 10}).value;
    const double overlap = meanOverlap(variant.factorModel(), split.train, fit);
    qInfo("Full NDCG@10 %.4f; fold-in keeps %.2f of the top ten", ndcg, overlap);
    ASNMF_VERIFY_AT_MOST(floor, ndcg);
    ASNMF_VERIFY_AT_MOST(9, overlap);
  }

  void easeReachesItsFloor() {
    const Split split = makeSplit(*loadDataset({realData("ml-100k/u.data")}), {.rate = 80});
    ASNMF_VERIFY_AT_MOST(0.43, validationScore(split, *modelNamed("ease").train(split.train, {}, {}),
                                               infoOf(Task::Ranking).leading)
                                   .value);
  }

  void predictedRatingsAreNeitherTooLowNorTooHigh() {
    const Split split = makeSplit(*loadDataset({realData("ml-100k/u.data")}), {.task = Task::Ratings});
    for (const char* name : {"as-nmf", "wmf", "sisa", "biases"}) {
      const FittedPtr model = modelNamed(name).train(split.train, {}, {});
      const auto predicted =
          allScores(Predictor(split.train, *model), split.train.users(), split.train.items());
      double error = 0;
      for (Index user = 0; user < split.test.rows(); ++user) {
        const SparseRow tested = split.test.row(user);
        for (Index j = 0; j < tested.size(); ++j)
          error += predicted[user][tested.indices[j]] - tested.values[j];
      }
      ASNMF_VERIFY_AT_MOST(std::abs(error) / split.test.entries(), 0.03);
    }
  }

  void ratingsReachTheirCeilingOnU1() {
    const DatasetPtr data = loadDataset({realData("ml-100k/u1.base"), realData("ml-100k/u1.test")});
    const Split split = makeSplit(*data, {.task = Task::Ratings, .kind = SplitKind::Given});
    QCOMPARE(split.test.entries(), 20'000);
    const FittedPtr fit = modelNamed("as-nmf").train(split.train, {}, {});
    const double rmse = evaluate(split, *fit, {10}).at({Protocol::Ratings, Metric::Rmse, 0}).value;
    qInfo("RMSE %.4f", rmse);
    ASNMF_VERIFY_AT_MOST(rmse, 0.935);
  }
};

ASNMF_REGISTER_TEST(ModelsRealDataTest)

}  // namespace asnmf::test

#include "real_data_test.moc"
