#include "core/base/text.h"
#include "core/models/vae_loss.h"

namespace asnmf {
namespace {

class MultVae : public FactorModel {
 public:
  MultVae()
      : FactorModel(
            {.name = "mult-vae",
             .label = "Mult-VAE",
             .gist = "A neural network that squeezes a user's items into a short code, and learns to rebuild "
                     "them from it.",
             .description = "A variational autoencoder of a user's items, with a multinomial likelihood.",
             .colour = "#A81E2D",
             .tasks = {Task::Ranking},
             .usesRank = false,
             .isSlow = true,
             .inDefaultStudy = false},
            {realSetting("beta", "Divergence β",
                         "The weight of the codes' divergence from a standard normal.", 0, 10),
             realSetting("dropout", "Dropout",
                         "The share of a user's items that training hides from the input.", 0, 0.95),
             integerSetting("hidden", "Hidden units",
                            "The width of the two hidden layers. The default is 600, or the number of items "
                            "if that is less.",
                            1, 4096),
             integerSetting("latent", "Code length",
                            "The width of the middle layer. The default is a third of that.", 1, 2048),
             integerSetting(
                 "batch", "Batch",
                 "About so many users make one step. The default is a tenth of them, from 50 to 1,000.", 1,
                 1e6),
             integerSetting("sampled", "Sampled items",
                            "In a larger catalogue, a step estimates the softmax from about so many items.",
                            1, 1e9),
             stepSpec(), epochsSpec()},
            {{"beta"}, {"dropout", {0.1, 0.3, 0.5, 0.7, 0.85}}, {"step"}, stoppedOnValidation()}) {}

  bool scoresNewItems() const override { return false; }

  double bytesNeeded(Index users, Index items, std::int64_t /*pairs*/,
                     const FitOptions& options) const override {
    const VaeSettings usual;
    const double hidden = options.settings.value("hidden", usual.hidden).toDouble() + 1;
    const double latent = options.settings.value("latent", usual.latent).toDouble();
    const double logits =
        std::min<double>(users, options.settings.value("batch", usual.batch).toDouble()) *
        std::min<double>(items, options.settings.value("sampled", usual.sampled).toDouble());
    return (kCopiesInDescent + 1) *
               (factorBytes(items, items, hidden) + 3 * latent * hidden * sizeof(float)) +
           factorBytes(users, 0, 2 * hidden + 3 * latent) + logits * sizeof(float);
  }

  QStringList departures(const Settings& resolved) const override {
    const auto count = [&](const char* name) { return formatCount(resolved[name].toInt()); };
    return {QString("layers of %1, %2 and %1 units").arg(count("hidden"), count("latent")),
            QString("batches of about %1 users").arg(formatNumber(resolved["batch"].toDouble(), 1)),
            "a constant β", kOptimiser,
            QString("a softmax that in a larger catalogue is estimated from about %1 sampled items")
                .arg(count("sampled"))};
  }

  Matrix foldIn(const TrainingData& data, const Factors& fit, IdKind /*newcomers*/, const SparseMatrix& known,
                const Progress& progress) const override {
    return VaeLoss::encode(fit.inner, trainedEntries(known, data.byItem), progress);
  }

 private:
  Settings defaults(const TrainingData& data, int /*rank*/, const Settings& chosen) const override {
    constexpr double kMostSteps = 1200;
    const VaeSettings usual;
    const double users = Shape::of(data).users;
    const double batch = chosen.value("batch", std::clamp<double>(users / 10, 50, usual.batch)).toDouble();
    const double hidden =
        chosen.value("hidden", std::min<double>(usual.hidden, Shape::of(data).items)).toDouble();
    return {{"beta", usual.beta}, {"dropout", usual.dropout},
            {"hidden", hidden},   {"latent", hidden * usual.latent / usual.hidden},
            {"batch", batch},     {"sampled", usual.sampled},
            {"step", 0.002},      {"iterations", std::clamp(kMostSteps * batch / users, 20.0, 120.0)}};
  }

  Factors fitResolved(const TrainingData& data, const FitOptions& options,
                      const Progress& progress) const override {
    const auto whole = [&](const char* name) { return static_cast<int>(numberIn(options.settings, name)); };
    VaeLoss loss(data, {whole("hidden"), whole("latent"), numberIn(options.settings, "dropout"),
                        numberIn(options.settings, "beta"), whole("batch"), whole("sampled")});
    return descend(*this, loss, options, progress);
  }
};

}  // namespace

const Model& multVaeModel() {
  static const MultVae model;
  return model;
}

}  // namespace asnmf
