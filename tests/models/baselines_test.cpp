#include <Eigen/Dense>

#include "core/base/random.h"
#include "core/models/ease_system.h"
#include "core/models/ease_weights.h"
#include "tests/models/dense_reference.h"
#include "tests/models/variants.h"
#include "tests/support/test_main.h"

namespace asnmf::test {

// The baselines against their formulas, on dense matrices in double.
class BaselinesTest : public QObject {
  Q_OBJECT

  using Square = Eigen::MatrixXd;

  static Square ease(const Square& x, double lambda) {
    const Square gram = x.transpose() * x + lambda * Square::Identity(x.cols(), x.cols());
    const Square p = gram.llt().solve(Square::Identity(x.cols(), x.cols()));
    Square b = -p * p.diagonal().cwiseInverse().asDiagonal();
    b.diagonal().setZero();
    return b;
  }

  // B, as the model explains the scores of a user who has every item.
  static Square weightsOf(const FittedModel& model, const TrainingData& data) {
    SparseMatrix everything;
    for (Index item = 0; item < data.items(); ++item) everything.append(item, 1);
    everything.endRow();
    const FittedPtr forUser = model.forNewUser(data, everything.row(0));
    Square b(data.items(), data.items());
    const Matrix parts = forUser->partsFromHistory(data, 0, everything.row(0), everything.indices);
    for (Index to = 0; to < data.items(); ++to) {
      for (Index from = 0; from < data.items(); ++from) b(from, to) = parts(to, from);
    }
    return b;
  }

  // Each row of `kept` is the `count` largest of that row of `whole`. Which of equal entries is left open.
  static void verifyLargestKept(const Square& kept, Square whole, int count) {
    whole.diagonal().setZero();
    ASNMF_VERIFY_AT_MOST(((kept - whole).array() * (kept.array() != 0).cast<double>()).abs().maxCoeff(),
                         1e-5 * whole.maxCoeff());
    Dense actual = rowsOf(kept);
    Dense expected = rowsOf(whole);
    for (std::size_t row = 0; row < actual.size(); ++row) {
      std::ranges::sort(actual[row], std::greater());
      std::ranges::sort(expected[row], std::greater());
      std::fill(expected[row].begin() + count, expected[row].end(), 0);
    }
    ASNMF_VERIFY_AT_MOST(relativeError(actual, expected), 1e-5);
  }

  static void verifyScores(const FittedModel& model, const TrainingData& data, const Square& b) {
    ASNMF_VERIFY_AT_MOST(
        relativeError(allScores(model, data.users(), data.items()), rowsOf(onesOf(data) * b)), 1e-4);
  }

 private Q_SLOTS:
  // More users, then more items; both pass one block of pivots.
  void easeIsItsClosedForm() {
    for (const auto& [users, items] : {std::pair{400, 280}, {270, 330}}) {
      const TrainingData data = tasteData(Task::Ranking, users, items, 25);
      const Square expected = ease(onesOf(data), 20);
      for (const char* inverse : {"exact", "sparse"}) {
        const FittedPtr model =
            modelNamed("ease").train(data, {.settings = {{"lambda", 20}, {"inverse", inverse}}}, {});
        ASNMF_VERIFY_AT_MOST(relativeError(rowsOf(weightsOf(*model, data)), rowsOf(expected)), 1e-4);
        verifyScores(*model, data, expected);
      }
    }
  }

  void easeIsItsClosedFormWhereRareUsersAndItemsAreEliminated() {
    // A few users and items have most of the pairs, and the first of each has none.
    constexpr Index kItems = 640;
    Ratings pairs(700);
    Random random(1);
    const auto skewed = [&](Index count) {
      return 1 + static_cast<Index>(std::pow(random.uniform(), 2) * (count - 1));
    };
    for (int pair = 0; pair < 2800; ++pair) {
      const Index user = skewed(static_cast<Index>(pairs.size()));
      pairs[user][skewed(kItems)] = 1;
    }
    const TrainingData data = trainingOf(Task::Ranking, kItems, pairs);
    const EaseSystem system = EaseSystem::of(data, 5, {});
    for (const std::vector<Index>& positions : {system.itemPositions, system.userPositions}) {
      QVERIFY(std::ranges::any_of(positions, [&](Index at) { return at >= 0 && at < system.eliminated(); }));
      QVERIFY(std::ranges::any_of(positions, [&](Index at) { return at >= system.eliminated(); }));
    }

    const Square expected = ease(onesOf(data), 5);
    const FittedPtr model = modelNamed("ease").train(data, {.settings = {{"lambda", 5}}}, {});
    verifyScores(*model, data, expected);
    verifyScores(*model->forNewUsers(data, data.byUser, {}), data, expected);
    ASNMF_VERIFY_AT_MOST(relativeError(rowsOf(weightsOf(*model, data)), rowsOf(expected)), 1e-4);
  }

  void sparseEaseFindsUnrelatedGroupsAndIsExactOnThem() {
    // Item i belongs to group i % 3, and no user crosses groups.
    const TrainingData whole = tasteData(Task::Ranking, 300, 97, 40);
    const TrainingData data = whole.with(whole.byUser.filtered(
        [&](Index user, std::int64_t entry) { return whole.byUser.indices[entry] % 3 == user % 3; }));
    const auto weights = sparseEaseWeights(data, 10, {.estimated = 16, .size = 32, .kept = 31}, {});
    const Square expected = ease(onesOf(data), 10);
    std::vector<Index> all(data.items());
    std::iota(all.begin(), all.end(), 0);
    Dense columns;
    for (const Index item : all) {
      const std::vector<float> column = weights->weightsTowards(item, all);
      columns.emplace_back(column.begin(), column.end());
    }
    ASNMF_VERIFY_AT_MOST(relativeError(columns, rowsOf(expected.transpose())), 1e-4);
  }

  void anApproximationIsLabelledAsOne() {
    const Model& model = modelNamed("ease");
    QCOMPARE(model.labelFor({{"inverse", "exact"}}), "EASE");
    QCOMPARE(model.labelFor({{"inverse", "sparse"}}), "EASE (sparse)");
    QCOMPARE(model.labelFor({{"inverse", "popular"}}), "EASE (popular items)");
    Ratings diagonal(16'001);
    for (Index user = 0; user < std::ssize(diagonal); ++user) diagonal[user][user] = 1;
    QCOMPARE(model.resolve(trainingOf(Task::Ranking, 16'001, diagonal), 1, {})["inverse"], "sparse");
    diagonal.pop_back();
    QCOMPARE(model.resolve(trainingOf(Task::Ranking, 16'001, diagonal), 1, {})["inverse"], "exact");
  }

  void itemKnnKeepsEachScoredItemsNearest() {
    const TrainingData data = tasteData(Task::Ranking, 80, 70, 6);
    const Square x = onesOf(data);
    const Eigen::VectorXd lengths = x.colwise().sum().cwiseSqrt();
    const Square cosines = (x.transpose() * x).array() / ((lengths * lengths.transpose()).array() + 3);
    const FittedPtr model =
        modelNamed("item-knn").train(data, {.settings = {{"shrink", 3}, {"neighbours", 7}}}, {});
    const Square b = weightsOf(*model, data);
    verifyLargestKept(b.transpose(), cosines, 7);
    verifyScores(*model, data, b);
  }

  void rp3betaKeepsEachHistoryItemsLikeliest() {
    const TrainingData data = tasteData(Task::Ranking, 80, 70, 6);
    const Square x = onesOf(data);
    const auto inverse = [](const Eigen::VectorXd& counts, double power) -> Square {
      return counts.cwiseMax(1).array().pow(-power).matrix().asDiagonal();
    };
    const Square walks = inverse(x.colwise().sum(), 0.7) * x.transpose() * inverse(x.rowwise().sum(), 0.7) *
                         x * inverse(x.colwise().sum(), 0.4);
    const FittedPtr model = modelNamed("rp3beta").train(
        data, {.settings = {{"alpha", 0.7}, {"beta", 0.4}, {"neighbours", 7}}}, {});
    const Square b = weightsOf(*model, data);
    verifyLargestKept(b, walks, 7);
    verifyScores(*model, data, b);
  }

  // Uniform draws of widths 2, 1 and 2 give the noise 1 and 4 times the variance of the offsets.
  void biasesFindPlantedOffsetsAndTheirRidges() {
    Random random(1);
    Vector ofUser(2000);
    Vector ofItem(1000);
    for (double& offset : ofUser) offset = 2 * random.uniform() - 1;
    for (double& offset : ofItem) offset = random.uniform() - 0.5;
    Ratings ratings(ofUser.size());
    for (std::size_t user = 0; user < ratings.size(); ++user) {
      for (int count = 0; count < 15; ++count) {
        const Index item = random.below(1000);
        ratings[user][item] = static_cast<float>(5 + ofUser[user] + ofItem[item] + 2 * random.uniform() - 1);
      }
    }
    const TrainingData data = trainingOf(Task::Ratings, 1000, ratings);
    const FittedPtr model = modelNamed("biases").train(data, {}, {});
    ASNMF_VERIFY_AT_MOST(std::abs(numberIn(model->settings(), "user-ridge") - 1), 0.15);
    ASNMF_VERIFY_AT_MOST(std::abs(numberIn(model->settings(), "item-ridge") - 4), 0.6);
    const Dense scores = allScores(*model, 200, 200);
    double squares = 0;
    for (int pair = 0; pair < 200; ++pair)
      squares += std::pow(scores[pair][pair] - 5 - ofUser[pair] - ofItem[pair], 2);
    ASNMF_VERIFY_AT_MOST(std::sqrt(squares / 200), 0.22);
  }
};

ASNMF_REGISTER_TEST(BaselinesTest)

}  // namespace asnmf::test

#include "baselines_test.moc"
