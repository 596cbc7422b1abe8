#include <cmath>
#include <numeric>

#include "core/base/random.h"
#include "core/kernels/dense.h"
#include "core/kernels/rounded_search.h"
#include "core/kernels/scoring.h"
#include "core/models/sample_loss.h"
#include "tests/models/dense_reference.h"
#include "tests/models/variants.h"
#include "tests/support/test_main.h"

namespace asnmf::test {

// Top lists and the sample loss against brute force.
class KernelsTest : public QObject {
  Q_OBJECT

  static Matrix filled(Index rows, int columns, const std::function<double()>& next) {
    Matrix matrix(rows, columns);
    for (Index row = 0; row < rows; ++row) {
      for (int k = 0; k < columns; ++k) matrix(row, k) = static_cast<float>(next());
    }
    return matrix;
  }

  using List = std::vector<std::pair<Index, float>>;

  static List bruteForce(const std::vector<float>& scores, SparseRow hidden, int length) {
    List list;
    for (Index item = 0; item < std::ssize(scores); ++item) {
      if (!hidden.contains(item)) list.emplace_back(item, scores[item]);
    }
    std::ranges::stable_sort(list, std::greater(), &List::value_type::second);
    list.resize(std::min<std::size_t>(length, list.size()));
    return list;
  }

  static void verifyTopLists(const Matrix& users, const Matrix& items, bool allAreShort = false) {
    // User 0 hides nothing, user 1 everything, and the others ever less.
    Ratings seen(users.rows());
    std::vector<TopListRequest> requests;
    const std::array lengths{1, 10, 50, allAreShort ? 0 : items.rows(), allAreShort ? 20 : items.rows() + 5};
    for (Index user = users.rows() - 1; user >= 0; --user) {
      for (Index item = 0; user > 0 && item < items.rows(); item += user) seen[user][item] = 1;
      if (user != 5) requests.push_back({user, lengths[user % lengths.size()]});
    }
    const SparseMatrix hidden = sparseOf(items.rows(), seen);
    std::vector<List> lists(requests.size());
    forEachTopList(users, items, {requests, hidden},
                   [&](std::size_t request, std::span<const ScoredItem> list) {
                     for (const auto& [item, score] : list) lists[request].emplace_back(item, score);
                   });

    std::vector<Index> all(items.rows());
    std::iota(all.begin(), all.end(), 0);
    const Dense userRows = denseOf(users);
    const Dense itemRows = denseOf(items);
    for (std::size_t request = 0; request < requests.size(); ++request) {
      const auto [user, length] = requests[request];
      std::vector<float> scores(all.size());
      scoreItems(users, user, items, all, scores);
      for (const Index item : all)
        QVERIFY(std::abs(scores[item] - dot(userRows[user], itemRows[item])) < 1e-4);
      QVERIFY2(
          lists[request] == bruteForce(scores, hidden.row(user), length),
          qPrintable(QString("user %1, %2 items, rank %3").arg(user).arg(all.size()).arg(users.columns())));
    }
  }

 private Q_SLOTS:
  void topListsMatchBruteForce() {
    Random random(1);
    const auto real = [&] { return 2 * random.uniform() - 1; };
    // Products of −1, 0 and 1 are exact, and tie often.
    const auto whole = [&] { return random.below(3) - 1; };
    onEveryInstructionSet([&] {
      for (const auto& [users, items, rank] :
           {std::tuple{1, 1, 1}, {7, 33, 2}, {300, 70, 5}, {9, 2500, 17}, {13, 130, 150}}) {
        verifyTopLists(filled(users, rank, real), filled(items, rank, real));
        verifyTopLists(filled(users, rank, whole), filled(items, rank, whole));
      }
      verifyTopLists(Matrix(7, 3), filled(300, 3, real));
    });
  }

  // A large catalogue is first searched with rounded factors.
  void roundingChangesNoList() {
    Random random(2);
    const auto real = [&] { return 2 * random.uniform() - 1; };
    const auto whole = [&] { return random.below(3) - 1; };
    // These differ by less than the rounding.
    const auto alike = [&] { return 0.1 + 1e-6 * random.uniform(); };
    const Matrix users = filled(100, 129, real);
    Matrix uneven = filled(4000, 129, real);
    for (Index item = 0; item < uneven.rows(); ++item) {
      for (float& value : std::span(uneven.row(item), 129))
        value *= item % 7 == 0 ? 0 : std::pow(0.5F, static_cast<float>(item % 80));
    }
    const SparseMatrix hidden = sparseOf(4000, Ratings(100));
    const std::vector<TopListRequest> requests(100, {0, 50});
    QVERIFY(roundingPays(users, uneven, Catalogue(uneven, {requests, hidden}, {}), requests));
    onEveryInstructionSet([&] {
      verifyTopLists(users, uneven, true);
      verifyTopLists(users, filled(4000, 129, alike), true);
      verifyTopLists(filled(100, 129, whole), filled(4000, 129, whole), true);
    });
  }

  // More rows than one pass takes, and every second one is listed.
  void aLargeGramMatrixIsRightWithAndWithoutZeros() {
    for (const double zeros : {0.0, 0.9}) {
      Matrix factors(2200, 530);
      std::vector<Index> listed;
      Random random(1);
      for (Index row = 0; row < factors.rows(); ++row) {
        for (int k = 0; k < factors.columns(); ++k)
          factors(row, k) = random.uniform() < zeros ? 0 : random.normal();
        if (row % 2 == 0) listed.push_back(row);
      }
      const Matrix gram = gramMatrix(factors, listed);
      for (const int j : {0, 63, 64, 300, 529}) {
        for (int k = 0; k < factors.columns(); ++k) {
          double expected = 0;
          for (const Index row : listed) expected += factors(row, j) * factors(row, k);
          ASNMF_VERIFY_AT_MOST(std::abs(gram(j, k) - expected), 0.01);
        }
      }
    }
  }

  void sampleLossMatchesWorkedValues() {
    const std::array basis{1, 0, 1, 1, 0, 2, 3, 1};
    Factors fit{filled(4, 2, [&, next = 0]() mutable { return basis[next++]; }), {}, {}};
    const SparseMatrix sample = sparseOf(4, {{{0, 1}, {2, 5}, {3, 1}}});
    for (const auto& [weight, coefficient, loss] :
         {std::tuple{0.0, 2.2, 2.8}, {0.25, 2.0952381, 3.9523810}, {1.0, 1.8333333, 6.8333333}}) {
      // The loss has no ridge, whatever the model's.
      fit.settings = {{"weight", weight}, {"lambda", 0.5}};
      const ExactSolver::Solution found = sampleLoss(fit, sample.row(0));
      ASNMF_VERIFY_AT_MOST(std::abs(found.minimum - loss), 1e-6);
      ASNMF_VERIFY_AT_MOST(relativeError({found.coefficients}, {{0, coefficient}}), 1e-6);
    }
  }

  void sampleLossesMatchBruteForce() {
    for (const Task task : {Task::Ranking, Task::Ratings}) {
      // Many columns have fewer entries than the rank, so at w = 0 their minimiser is not unique.
      const TrainingData data = tasteData(task, 30, 40, 6);
      Factors fit = Variant{&modelNamed("as-nmf"), task, {}}.fit(data, 5);
      // A factor that has died, and one that repeats another.
      for (Index user = 0; user < data.users(); ++user) {
        fit.users(user, 1) = 0;
        fit.users(user, 3) = fit.users(user, 0);
      }
      // The reference gives a user without training data no weight.
      std::fill_n(fit.users.row(0), fit.users.columns(), 0.0F);
      const Dense basis = denseOf(fit.users);
      Vector expected;
      for (Index item = 0; item < data.items(); ++item) {
        const RowProblem problem(data.byItem.row(item), data.byUser, {{"weight", fit.settings["weight"]}});
        expected.push_back(problem.value(basis, problem.minimiser(basis, true)));
      }
      onEveryInstructionSet([&] {
        ASNMF_VERIFY_AT_MOST(relativeError({sampleLosses(fit, data.byItem)}, {expected}), 1e-5);
        Vector oneByOne;
        for (Index item = 0; item < data.items(); ++item)
          oneByOne.push_back(sampleLoss(fit, data.byItem.row(item)).minimum);
        ASNMF_VERIFY_AT_MOST(relativeError({oneByOne}, {expected}), 1e-5);
        ASNMF_VERIFY_AT_MOST(0, std::ranges::min(oneByOne));
      });
    }
  }

  // A high rank frees several coordinates at once. Padding with dead factors brings that about on a known
  // problem.
  void theLossIsTheSameAtAHighRank() {
    const TrainingData data = tasteData(Task::Ranking, 200, 60, 12);
    const Factors fit = Variant{&modelNamed("as-nmf"), Task::Ranking, {}}.fit(data, 40);
    Factors padded{Matrix(data.users(), 700), {}, fit.settings};
    setColumns(padded.users, 0, fit.users);
    ASNMF_VERIFY_AT_MOST(relativeError({sampleLosses(padded, data.byItem)}, {sampleLosses(fit, data.byItem)}),
                         1e-5);
  }

  void anUntrainedUsersEntryAddsItsSquare() {
    const TrainingData data = tasteData(Task::Ratings, 30, 20, 6);
    const Factors fit = Variant{&modelNamed("as-nmf"), Task::Ratings, {{"centre", kNo}}}.fit(data, 1);
    const SparseMatrix samples = sparseOf(30, {{{1, 5}, {2, 1}}, {{0, 3}, {1, 5}, {2, 1}}});
    const Vector losses = sampleLosses(fit, samples);
    ASNMF_VERIFY_AT_MOST(std::abs(losses[1] - losses[0] - 9), 1e-9);
  }
};

ASNMF_REGISTER_TEST(KernelsTest)

}  // namespace asnmf::test

#include "kernels_test.moc"
