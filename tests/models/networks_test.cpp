#include <Eigen/Dense>

#include "core/base/random.h"
#include "core/kernels/eigen_view.h"
#include "core/models/graph_loss.h"
#include "core/models/vae_loss.h"
#include "tests/models/dense_reference.h"
#include "tests/models/variants.h"
#include "tests/support/test_main.h"

namespace asnmf::test {

// The losses that are trained by gradients, against finite differences and against their papers' formulas.
class NetworksTest : public QObject {
  Q_OBJECT

  using Square = Eigen::MatrixXd;

  // Every row has data, and the entries are large enough for every term of a loss to matter.
  static TrainingData smallData() {
    return trainingOf(Task::Ranking, 7,
                      {{{0, 1}, {1, 1}, {4, 1}},
                       {{1, 1}, {2, 1}},
                       {{0, 1}, {3, 1}, {5, 1}, {6, 1}},
                       {{2, 1}},
                       {{3, 1}, {4, 1}, {6, 1}}});
  }

  static Parameters randomLike(Parameters parameters) {
    Random random(3);
    for (Matrix& matrix : parameters) {
      for (Index row = 0; row < matrix.rows(); ++row) {
        for (int k = 0; k < matrix.columns(); ++k)
          matrix(row, k) = static_cast<float>(2 * random.uniform() - 1);
      }
    }
    return parameters;
  }

  static double lossAt(BatchLoss& loss, const Parameters& parameters, std::uint64_t key = 1) {
    Parameters unused = zerosLike(parameters);
    return loss.addGradient(parameters, {key, 0, true}, unused, {});
  }

  static double meanLossAt(BatchLoss& loss, const Parameters& parameters) {
    constexpr int kDraws = 2000;
    double sum = 0;
    for (int key = 0; key < kDraws; ++key) sum += lossAt(loss, parameters, key);
    return sum / kDraws;
  }

  static void verifyGradient(BatchLoss& loss) {
    constexpr float kStep = 0.002F;
    Parameters parameters = randomLike(loss.start(0, {}));
    Parameters gradient = zerosLike(parameters);
    loss.addGradient(parameters, {1}, gradient, {});
    for (std::size_t part = 0; part < parameters.size(); ++part) {
      Matrix& matrix = parameters[part];
      Dense differences = denseOf(matrix);
      for (Index row = 0; row < matrix.rows(); ++row) {
        for (int k = 0; k < matrix.columns(); ++k) {
          const float value = matrix(row, k);
          matrix(row, k) = value + kStep;
          const double above = lossAt(loss, parameters);
          matrix(row, k) = value - kStep;
          differences[row][k] = (above - lossAt(loss, parameters)) / (2 * kStep);
          matrix(row, k) = value;
        }
      }
      QVERIFY(viewOf(gradient[part]).norm() > 0.1);
      ASNMF_VERIFY_AT_MOST(relativeError(denseOf(gradient[part]), differences), 0.005);
    }
  }

  static Square normalised(const Square& x) {
    return x.rowwise().sum().cwiseSqrt().cwiseInverse().asDiagonal() * x *
           x.colwise().sum().cwiseSqrt().cwiseInverse().asDiagonal();
  }

 private Q_SLOTS:
  void graphGradientsMatchFiniteDifferences_data() {
    QTest::addColumn<GraphSettings>("settings");
    for (const int layers : {1, 2, 3}) {
      QTest::addRow("lightgcn %d", layers) << GraphSettings{.rank = 3, .layers = layers, .decay = 0.1};
      QTest::addRow("xsimgcl %d", layers) << GraphSettings{3, layers, false, false, 0.01, 0.2, 0.2, 0.3};
    }
  }
  void graphGradientsMatchFiniteDifferences() {
    QFETCH(GraphSettings, settings);
    onEveryInstructionSet([&] {
      GraphLoss loss(smallData(), settings, {});
      verifyGradient(loss);
    });
  }

  void vaeGradientsMatchFiniteDifferences() {
    const TrainingData data = smallData();
    for (const int sampled : {100, 3}) {
      onEveryInstructionSet([&] {
        VaeLoss loss(
            data, {.hidden = 4, .latent = 2, .dropout = 0.3, .beta = 0.5, .batch = 100, .sampled = sampled});
        verifyGradient(loss);
      });
    }
  }

  void lightGcnIsThePapersModelAndLoss() {
    const TrainingData data = smallData();
    constexpr double kDecay = 0.05;
    GraphLoss loss(data, {.rank = 3, .decay = kDecay}, {});
    const Parameters parameters = randomLike(loss.start(0, {}));
    const NeighbourlyOrder order(data, {});
    const Square firstUsers = viewOf(order.restored(0, parameters[0])).cast<double>();
    const Square firstItems = viewOf(order.restored(1, parameters[1])).cast<double>();
    const Square x = onesOf(data);
    std::pair<Square, Square> layer{firstUsers, firstItems};
    auto [users, items] = layer;
    for (int number = 1; number <= 3; ++number) {
      layer =
          std::pair<Square, Square>(normalised(x) * layer.second, normalised(x).transpose() * layer.first);
      users += layer.first;
      items += layer.second;
    }
    const Square scores = users * items.transpose() / 16;
    ASNMF_VERIFY_AT_MOST(
        relativeError(allScores(*fittedOf(loss.factors(parameters, {})), data.users(), data.items()),
                      rowsOf(scores)),
        1e-5);

    // As many triples as pairs: a user at random, one of their items and one of the others.
    double expected = kDecay / 2 * firstItems.rowwise().squaredNorm().mean() * x.sum();
    for (Index user = 0; user < data.users(); ++user) {
      const double count = x.row(user).sum();
      const double share = x.sum() / data.users() / count / (data.items() - count);
      for (const Index seen : data.byUser.row(user).indices) {
        for (Index unseen = 0; unseen < data.items(); ++unseen) {
          if (x(user, unseen) > 0) continue;
          expected += share * (std::log1p(std::exp(scores(user, unseen) - scores(user, seen))) +
                               kDecay / 2 *
                                   (firstUsers.row(user).squaredNorm() + firstItems.row(seen).squaredNorm()));
        }
      }
    }
    ASNMF_VERIFY_AT_MOST(std::abs(meanLossAt(loss, parameters) / expected - 1), 0.003);
  }

  void xSimGclAddsInfoNceOfUsersAndItems() {
    const TrainingData data = smallData();
    GraphSettings settings{3, 2, false, false, 0, 0, 0, 0.3};
    GraphLoss plain(data, settings, {});
    settings.contrast = 0.2;
    GraphLoss contrasted(data, settings, {});
    const Parameters parameters = randomLike(plain.start(0, {}));
    const NeighbourlyOrder order(data, {});
    const Square n = normalised(onesOf(data));
    const Square users = n * viewOf(order.restored(1, parameters[1])).cast<double>();
    const Square items = n.transpose() * viewOf(order.restored(0, parameters[0])).cast<double>();
    // So few rows are all in each of the authors' batches.
    const auto infoNce = [](const Square& output, const Square& first) {
      const Square logits = output.rowwise().normalized() * first.rowwise().normalized().transpose() / 0.3;
      return (logits.array().exp().rowwise().sum().log() - logits.diagonal().array()).mean();
    };
    const double expected =
        0.2 * (infoNce(users + n * items, users) + infoNce(items + n.transpose() * users, items));
    const double added = (lossAt(contrasted, parameters) - lossAt(plain, parameters)) / onesOf(data).sum();
    ASNMF_VERIFY_AT_MOST(std::abs(added / expected - 1), 1e-4);
  }

  void vaeHasTheMultinomialLossAndSamplingEstimatesIt() {
    const TrainingData data = tasteData(Task::Ranking, 12, 300, 60);
    VaeSettings settings{.hidden = 4, .latent = 2, .dropout = 0, .beta = 0, .batch = 100};
    VaeLoss exact(data, settings);
    Parameters layers = randomLike(exact.start(0, {}));
    // Variances of e⁻⁴⁰ leave no noise in the codes.
    viewOf(layers[1]).bottomRows(2).setZero();
    viewOf(layers[1]).bottomRows(2).col(4).setConstant(-40);
    const Dense logits = allScores(*fittedOf(exact.factors(layers, {})), data.users(), data.items());
    double expected = 0;
    for (Index user = 0; user < data.users(); ++user) {
      double total = 0;
      for (Index item = 0; item < data.items(); ++item)
        total += data.byItem.row(item).empty() ? 0 : std::exp(logits[user][item]);
      for (const Index item : data.byUser.row(user).indices) expected += std::log(total) - logits[user][item];
    }
    ASNMF_VERIFY_AT_MOST(std::abs(lossAt(exact, layers) / expected - 1), 1e-5);
    settings.sampled = data.byItem.nonEmptyRows() / 2;
    VaeLoss sampled(data, settings);
    QVERIFY(std::abs(lossAt(sampled, layers) / expected - 1) > 1e-5);
    ASNMF_VERIFY_AT_MOST(std::abs(meanLossAt(sampled, layers) / expected - 1), 0.002);
  }

  void gfCfIsItsFormula() {
    const TrainingData all = tasteData(Task::Ranking, 500, 400, 30);
    const TrainingData data = NeighbourlyOrder(all, {}).arranged(all);
    const Square x = onesOf(data);
    const Square gram = normalised(x).transpose() * normalised(x);
    const Square vectors = Eigen::SelfAdjointEigenSolver<Square>(gram).eigenvectors().rightCols(10);
    const Eigen::VectorXd roots = x.colwise().sum().cwiseSqrt();
    const Square b =
        gram + 0.5 * roots.cwiseInverse().asDiagonal() * vectors * vectors.transpose() * roots.asDiagonal();
    const FittedPtr model =
        modelNamed("gf-cf").train(data, {.settings = {{"vectors", 10}, {"alpha", 0.5}}}, {});
    ASNMF_VERIFY_AT_MOST(relativeError(allScores(*model, data.users(), data.items()), rowsOf(x * b)), 1e-3);
    const SparseRow history = data.byUser.row(7);
    const Index item = 3;
    ASNMF_VERIFY_AT_MOST(relativeError(denseOf(model->partsFromHistory(data, 7, history, {&item, 1})),
                                       rowsOf(b(history.indices, Eigen::seqN(item, 1)).transpose())),
                         1e-3);
  }

  void aFitIsTheBeginningOfEveryLongerOne() {
    const TrainingData data = tasteData(Task::Ranking, 60, 40, 10);
    for (const char* name : {"lightgcn", "xsimgcl", "mult-vae"}) {
      const FactorModel& model = factorModelNamed(name);
      Factors third;
      const auto keepThird = [&](const Iteration& iteration) {
        if (iteration.number == 3) third = iteration.snapshot();
        return true;
      };
      const Factors longer = model.fit(data, {8, 0, {{"iterations", 5}}, keepThird}, {});
      const Factors shorter = model.fit(data, {8, 0, {{"iterations", 3}}}, {});
      QVERIFY(third.users == shorter.users && third.items == shorter.items && longer.items != shorter.items);
    }
  }
};

ASNMF_REGISTER_TEST(NetworksTest)

}  // namespace asnmf::test

#include "networks_test.moc"
