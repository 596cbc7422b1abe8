#include <Eigen/Dense>

#include <map>
#include <set>

#include "core/base/random.h"
#include "core/data/synthetic.h"
#include "core/evaluation/evaluate.h"
#include "tests/models/dense_reference.h"
#include "tests/models/variants.h"
#include "tests/support/reading.h"
#include "tests/support/test_main.h"

namespace asnmf::test {

// The models that use time against their definitions, event by event on dense matrices in double.
class TimeModelsTest : public QObject {
  Q_OBJECT

  using Grid = Eigen::MatrixXd;
  using Row = Eigen::RowVectorXd;
  using Visits =
      std::vector<std::pair<std::int64_t, std::set<int>>>;  // Seconds, and the items of that moment.

  static constexpr int kUsers = 40;
  static constexpr int kItems = 25;

  // With baskets, repeats, pauses of many lengths and returns. Ids are their own indices.
  std::vector<Visits> log_;
  DatasetPtr dataset_;
  TrainingData data_;
  double usualPause_ = 0;

  // The weights of the visits from `nearest` backwards.
  Row history(const Visits& visits, int nearest, double memory, double floor, int window) const {
    Row row = Row::Zero(kItems);
    double steps = 0;
    for (int visit = nearest; visit >= 0 && nearest - visit < window; --visit) {
      for (const int item : visits[visit].second)
        row[item] += std::max(std::exp(-steps / memory), floor) / std::sqrt(visits[visit].second.size());
      if (visit > 0)
        steps += std::max(
            1.0, std::log2(1 + std::abs(visits[visit].first - visits[visit - 1].first) / usualPause_));
    }
    return row;
  }

  // SᵀS + λI and SᵀT.
  std::pair<Grid, Grid> normalEquations(const Settings& settings) const {
    Grid gram = numberIn(settings, "lambda") * Grid::Identity(kItems, kItems);
    Grid cross = Grid::Zero(kItems, kItems);
    for (Visits visits : log_) {
      for (const double direction : {1.0, numberIn(settings, "backward")}) {
        for (int visit = 0; visit < std::ssize(visits); ++visit) {
          const std::set<int>& basket = visits[visit].second;
          const double share = 1 / std::sqrt(basket.size());
          for (const int target : basket) {
            Row s = history(visits, visit - 1, numberIn(settings, "memory"), numberIn(settings, "floor"),
                            static_cast<int>(numberIn(settings, "window")));
            for (const int other : basket)
              s[other] += other == target ? 0 : numberIn(settings, "together") * share;
            gram += direction * share * s.transpose() * s;
            cross.col(target) += direction * share * s.transpose();
          }
        }
        std::ranges::reverse(visits);
      }
    }
    return {gram, cross};
  }

  Grid queries(const Settings& settings) const {
    Grid q(kUsers, kItems);
    for (int user = 0; user < kUsers; ++user) {
      q.row(user) = history(log_[user], static_cast<int>(log_[user].size()) - 1,
                            numberIn(settings, "query-memory"), numberIn(settings, "query-floor"), 100);
    }
    return q;
  }

  static Grid gridOf(const Matrix& matrix) {
    return Grid::NullaryExpr(matrix.rows(), matrix.columns(), [&](Eigen::Index row, Eigen::Index column) {
      return matrix(static_cast<Index>(row), static_cast<int>(column));
    });
  }

  FittedPtr train(const char* model, const Settings& settings, int rank = 1) const {
    return modelNamed(model).train(data_, {rank, 0, settings}, {});
  }

  // Its scores, a new user's, and the parts that explain them.
  void verifyScoresBy(const FittedModel& model, const Grid& q, const Grid& b) const {
    ASNMF_VERIFY_AT_MOST(relativeError(allScores(model, kUsers, kItems), rowsOf(q * b)), 1e-4);
    const SparseMatrix liked = sparseOf(kItems, {{{2, 1}, {7, 1}}});
    ASNMF_VERIFY_AT_MOST(relativeError(allScores(*model.forNewUser(data_, liked.row(0)), 1, kItems),
                                       rowsOf(b.row(2) + b.row(7))),
                         1e-4);
    const SparseRow own = data_.byUser.row(3);
    const std::vector<Index> listed{0, 5, 11};
    const Grid expected = (q.row(3).asDiagonal() * b)(own.indices, listed).transpose();
    ASNMF_VERIFY_AT_MOST(
        relativeError(denseOf(model.partsFromHistory(data_, 3, own, listed)), rowsOf(expected)), 1e-4);
  }

 private Q_SLOTS:
  void initTestCase() {
    Random random(5);
    QByteArray text = "user,item,quantity,timestamp\n";
    std::vector<double> pauses;
    const auto write = [&](int user, int item, int quantity, std::int64_t time) {
      text += QString("%1,%2,%3,%4\n").arg(user).arg(item).arg(quantity).arg(time).toUtf8();
    };
    for (int user = 0; user < kUsers; ++user) {
      Visits& visits = log_.emplace_back();
      std::int64_t time = 1'700'000'000 + 60 * random.below(20);
      for (int count = 1 + (user * 5) % 14, item = user % kItems; count > 0; --count) {
        if (!visits.empty()) time += static_cast<std::int64_t>(pauses.emplace_back(60 << random.below(7)));
        std::set<int> basket;
        for (int size = 1 + random.below(1 + random.below(5)); size > 0; --size) {
          basket.insert(item);
          write(user, item, 5, time);
          item = (item + random.below(4)) % kItems;
        }
        visits.emplace_back(time, basket);
      }
      write(user, user % kItems, -1, time + 5);
    }
    std::ranges::sort(pauses);
    usualPause_ = pauses[pauses.size() / 2];
    dataset_ = loadBytes(text, "merge=sum");
    data_ = allTrainingData(*dataset_, Task::Ranking, Seen::Allowed);
    QCOMPARE(data_.items(), kItems);
  }

  void trendingHalvesWithTheLaterEvents() {
    std::multimap<std::int64_t, int> events;
    for (const Visits& visits : log_) {
      for (const auto& [time, basket] : visits) {
        for (const int item : basket) events.emplace(time, item);
      }
    }
    Vector expected(kItems);
    for (const auto& [time, item] : events) {
      const auto later = static_cast<double>(std::distance(events.upper_bound(time), events.end()));
      expected[item] += std::pow(0.5, later / (0.1 * std::ssize(events)));
    }
    ASNMF_VERIFY_AT_MOST(
        relativeError(allScores(*train("trending", {{"half-life", 0.1}}), 2, kItems), {expected, expected}),
        1e-6);
  }

  void againFadesWithTheLaterVisitsAndBreaksTiesByPopularity() {
    const Dense scores = allScores(*train("again", {}), kUsers, kItems);
    for (int user = 0; user < kUsers; ++user) {
      Vector expected(kItems);
      for (auto since = std::ssize(log_[user]) - 1; const auto& visit : log_[user]) {
        for (const int item : visit.second) expected[item] += std::pow(0.8, since);
        --since;
      }
      ASNMF_VERIFY_AT_MOST(relativeError({scores[user]}, {expected}), 1.1e-4);
      for (int a = 0; a < kItems; ++a) {
        for (int b = 0; b < kItems; ++b) {
          if (expected[a] == expected[b] && data_.byItem.row(a).size() > data_.byItem.row(b).size())
            QCOMPARE_GT(scores[user][a], scores[user][b]);
        }
      }
    }
  }

  void seqEaseIsTheRidgeRegression_data() {
    QTest::addColumn<Settings>("settings");
    QTest::newRow("defaults") << Settings();
    QTest::newRow("forwards only") << Settings{
        {"lambda", 3}, {"together", 0}, {"backward", 0}, {"window", 3}};
    QTest::newRow("one block") << Settings{{"inverse", "sparse"}, {"lambda", 2},  {"together", 0.6},
                                           {"memory", 1.5},       {"floor", 0.2}, {"query-memory", 7},
                                           {"query-floor", 0}};
  }
  void seqEaseIsTheRidgeRegression() {
    QFETCH(Settings, settings);
    const FittedPtr model = train("seq-ease", settings);
    const auto [gram, cross] = normalEquations(model->settings());
    verifyScoresBy(*model, queries(model->settings()), gram.llt().solve(cross));
  }

  void manyBlocksRankNearlyAsWellAsTheWholeInverse() {
    const DatasetPtr tastes = makeSynthetic({.users = 3000, .items = 1500, .meanInteractions = 30});
    const Split split = makeSplit(*tastes, {.kind = SplitKind::UserTime});
    const auto scoreWith = [&](const char* inverse) {
      const FittedPtr fit =
          modelNamed("seq-ease").train(split.train, {.settings = {{"inverse", inverse}}}, {});
      return validationScore(split, *fit, {Protocol::Full, Metric::Ndcg, 20}).value;
    };
    ASNMF_VERIFY_AT_MOST(0.97 * scoreWith("exact"), scoreWith("sparse"));
  }

  void seqNmfDescendsToAStationaryPoint_data() {
    QTest::addColumn<int>("rank");
    QTest::newRow("dense factors") << 4;
    QTest::newRow("factors that are mostly zeros") << 600;
  }
  void seqNmfDescendsToAStationaryPoint() {
    QFETCH(int, rank);
    FitOptions options{rank, 0,
                       modelNamed("seq-nmf").resolve(data_, rank, {{"lambda", 5}, {"iterations", 400}})};
    const std::pair<Grid, Grid> equations = normalEquations(options.settings);
    const Grid& gram = equations.first;
    const Grid& cross = equations.second;
    std::vector<double> losses;
    options.onIteration = [&](const Iteration& iteration) {
      if (iteration.number > 30) return true;
      const Factors state = iteration.snapshot();
      const Grid b = gridOf(state.firstItems) * gridOf(state.items).transpose();
      losses.push_back((b.transpose() * (gram * b - 2 * cross)).trace());
      return true;
    };
    const FittedPtr model = modelNamed("seq-nmf").train(data_, options, {});
    for (std::size_t step = 1; step < losses.size(); ++step)
      ASNMF_VERIFY_AT_MOST(losses[step], losses[step - 1] + 1e-5);

    const Grid w = gridOf(model->factors()->firstItems);
    const Grid h = gridOf(model->factors()->items);
    const Grid residual = gram * w * h.transpose() - cross;
    // An entry is 0 and the loss rises with it, or the loss is level there.
    const auto breach = [](const Grid& x, const Grid& slope) {
      return (x.array() > 0).select(slope.array().abs(), -slope.array()).maxCoeff();
    };
    QVERIFY(w.minCoeff() >= 0 && h.minCoeff() >= 0 && w.maxCoeff() > 0);
    ASNMF_VERIFY_AT_MOST(breach(w, residual * h), 1e-3 * (cross * h).maxCoeff());
    ASNMF_VERIFY_AT_MOST(breach(h, residual.transpose() * w), 1e-3 * (cross.transpose() * w).maxCoeff());
    verifyScoresBy(*model, queries(options.settings), w * h.transpose());
  }

  void sharedStagesChangeNoResult() {
    Cache stages(1 << 24);
    for (const char* name : {"seq-ease", "seq-nmf"}) {
      for (const Settings& settings :
           {Settings(), Settings{{"query-memory", 1}}, Settings{{"lambda", 7}}, Settings{{"memory", 1}}}) {
        QCOMPARE(allScores(*modelNamed(name).train(data_, {3, 0, settings, {}, &stages}, {}), kUsers, kItems),
                 allScores(*train(name, settings, 3), kUsers, kItems));
      }
    }
  }

  void aPairThatWasDroppedTakesItsEventsWithIt() {
    const Index dropped = data_.byUser.row(3).indices.front();
    const TrainingData fewer = data_.with(data_.byUser.filtered(
        [&](Index user, std::int64_t entry) { return user != 3 || data_.byUser.indices[entry] != dropped; }));
    ASNMF_VERIFY_AT_MOST(allScores(*modelNamed("again").train(fewer, {}, {}), kUsers, kItems)[3][dropped],
                         1e-4);
  }

  void eachSaysWhatItLacks() {
    TrainingData data = data_;
    data.seen = Seen::Excluded;
    QVERIFY(errorOf([&] { modelNamed("again").train(data, {}, {}); }).contains("seen items allowed"));
    data.events = {};
    for (const char* name : {"trending", "again", "seq-ease", "seq-nmf"})
      QVERIFY(errorOf([&] { modelNamed(name).train(data, {}, {}); }).contains("needs a split by time"));
  }
};

ASNMF_REGISTER_TEST(TimeModelsTest)

}  // namespace asnmf::test

#include "time_models_test.moc"
