#include "core/models/training.h"

#include <cmath>

#include "core/data/validation_split.h"
#include "core/evaluation/evaluate.h"
#include "core/kernels/decompositions.h"
#include "core/kernels/dense.h"
#include "core/models/factorisation.h"
#include "tests/models/dense_reference.h"
#include "tests/models/variants.h"
#include "tests/support/test_main.h"

namespace asnmf::test {

// Starts, defaults and tuning.
class TrainingTest : public QObject {
  Q_OBJECT

  static double validate(const Split& split, const Variant& variant, int rank,
                         const Settings& settings = {}) {
    return validationScore(split, *variant.train(split.train, rank, settings), infoOf(variant.task).leading)
        .value;
  }

  static Dense allScores(const Matrix& users, const Matrix& items) {
    return test::allScores(*fittedOf({users, items}), users.rows(), items.rows());
  }

 private Q_SLOTS:
  // Factors with one non-zero entry a row are hidden by a turn, which the start has to undo.
  void theStartFindsNonNegativeFactorsBehindATurn() {
    const TrainingData data = tasteData(Task::Ranking, 300, 200, 20);
    onEveryInstructionSet([&] {
      for (const int rank : {3, 20}) {
        Matrix users = randomRows(data.byUser, data.userKeys, rank, 1, 1, 2, {});
        Matrix items = randomRows(data.byItem, data.itemKeys, rank, 2, 1, 2, {});
        Matrix guide = randomRows(data.byUser, data.userKeys, rank, 3, 0, 1, {});
        for (Matrix* factors : {&users, &items}) {
          for (Index row = 0; row < factors->rows(); ++row) {
            for (int k = 0; k < rank; ++k) (*factors)(row, k) *= k == row % rank ? 1.0F : 0.0F;
          }
        }
        for (Index row = 0; row < guide.rows(); ++row) guide(row, row % rank) += 1;
        const Dense expected = allScores(users, items);
        const Matrix noise = randomRows(data.byUser, data.userKeys, rank, 4, -1, 1, {});
        const Matrix turn = nearestOrthogonal(crossProduct(noise, guide, occupiedRows(data.byUser)));
        multiplyRows(users, occupiedRows(data.byUser), turn);
        multiplyRows(items, occupiedRows(data.byItem), turn);
        ASNMF_VERIFY_AT_MOST(relativeError(allScores(users, items), expected), 1e-4);
        QVERIFY(*std::min_element(users.row(0), users.row(users.rows())) < -0.1F);

        makeNonNegative(data, users, items, guide, 0, {});
        QVERIFY(*std::min_element(users.row(0), users.row(users.rows())) >= 0);
        QVERIFY(*std::min_element(items.row(0), items.row(items.rows())) >= 0);
        ASNMF_VERIFY_AT_MOST(relativeError(allScores(users, items), expected), 0.1);
      }
    });
  }

  void ratingsFarFromZeroArePredictedAsWell() {
    const TrainingData near = tasteData(Task::Ratings, 300, 200, 30);
    TrainingData far = near;
    for (SparseMatrix* entries : {&far.byUser, &far.byItem}) {
      for (float& value : entries->values) value += 1000;
    }
    far.lowest += 1000;
    far.highest += 1000;
    for (const char* name : {"as-nmf", "wmf", "sisa"}) {
      const Variant variant{&modelNamed(name), Task::Ratings, {}};
      ASNMF_VERIFY_AT_MOST(validate(makeValidationSplit(far, 0), variant, 16),
                           1.15 * validate(makeValidationSplit(near, 0), variant, 16));
    }
  }

  void aWeightForRatingsIsRefused() {
    const TrainingData data = tasteData(Task::Ratings, 20, 20, 5);
    for (const char* name : {"as-nmf", "wmf", "sisa"}) {
      const Model& model = modelNamed(name);
      QVERIFY(errorOf([&] { model.resolve(data, 4, {{"weight", 0.3}}); }).contains("ratings task needs 0"));
      QCOMPARE(model.resolve(data, 4, {{"weight", 0}}), model.resolve(data, 4, {}));
    }
  }

  void bprSurvivesItsLargestStep() {
    const Split split = makeValidationSplit(tasteData(Task::Ranking, 300, 200, 30), 0);
    const Variant bpr{&modelNamed("bpr"), Task::Ranking, {}};
    ASNMF_VERIFY_AT_MOST(0.7 * validate(split, bpr, 16), validate(split, bpr, 16, {{"step", 1}}));
  }

  void thePapersAlgorithmIsOneChoiceAway() {
    for (const Task task : {Task::Ranking, Task::Ratings}) {
      const TrainingData data = tasteData(task, 40, 30, 8);
      const Model& model = modelNamed("as-nmf");
      const Settings paper = model.resolve(data, 4, {{"algorithm", "paper"}});
      QCOMPARE(paper["solver"], "multiplicative");
      QCOMPARE(paper["start"], "random");
      QCOMPARE(paper["exponent"], 0);
      QVERIFY(model.departures(paper).isEmpty());
      QVERIFY(!model.departures(model.resolve(data, 4, {})).isEmpty());
    }
  }

  void sparsityMakesMoreEntriesZero() {
    const TrainingData data = tasteData(Task::Ranking, 200, 100, 15);
    const auto zeros = [&](double sparsity) {
      const Matrix users =
          Variant{&modelNamed("as-nmf"), Task::Ranking, {{"sparsity", sparsity}}}.fit(data, 16).users;
      return std::count(users.row(0), users.row(users.rows()), 0.0F);
    };
    QVERIFY(zeros(0.01) > 1.1 * zeros(0));
  }

  // Beyond 512 columns other routines take over.
  void aHighRankReachesTheSameFit() {
    const TrainingData data = tasteData(Task::Ranking, 60, 40, 8);
    const Variant wmf{&modelNamed("wmf"), Task::Ranking, {{"iterations", 25}}};
    const Factors low = wmf.fit(data, 48);
    const Factors high = wmf.fit(data, 520);
    ASNMF_VERIFY_AT_MOST(relativeError(allScores(high.users, high.items), allScores(low.users, low.items)),
                         0.02);
  }

  void aSparseGramMatrixIsTheDenseOne() {
    Matrix factors(50, 600);
    for (Index row = 0; row < 50; ++row) {
      for (int k = row % 3; k < 600; k += 7 + row) factors(row, k) = static_cast<float>(1 + (row + k) % 5);
    }
    const std::vector<Index> rows{0, 3, 4, 20, 49};
    QVERIFY(gramMatrix(factors, rows) == crossProduct(factors, Matrix(factors), rows));
  }
};

ASNMF_REGISTER_TEST(TrainingTest)

}  // namespace asnmf::test

#include "training_test.moc"
