#include <cmath>

#include "core/base/text.h"
#include "core/kernels/dense.h"
#include "core/models/graph_loss.h"

namespace asnmf {
namespace {

std::vector<SettingSpec> graphSpecs(const QString& defaultDecay, std::vector<SettingSpec> own) {
  own.insert(
      own.end(),
      {integerSetting("layers", "Layers", "How often the embeddings are propagated.", 1, 8),
       realSetting(
           "decay", "Weight decay",
           "The penalty on the squared length of the three embeddings in each triple. " + defaultDecay, 0, 1),
       stepSpec(), epochsSpec()});
  return own;
}

class GraphModel : public FactorModel {
 public:
  using FactorModel::FactorModel;

  double bytesNeeded(Index users, Index items, std::int64_t pairs, const FitOptions& options) const override {
    return (kCopiesInDescent + GraphLoss::kCopies + 2) * factorBytes(users, items, options.rank) +
           40 * static_cast<double>(pairs);
  }

  QStringList departures(const Settings& resolved) const override {
    return {formatCount(resolved["layers"].toInt(), "layer"), "all training pairs as one batch", kOptimiser};
  }

  Matrix foldIn(const TrainingData& data, const Factors& fit, IdKind newcomers, const SparseMatrix& known,
                const Progress& progress) const override {
    const bool areUsers = newcomers == IdKind::User;
    const SparseMatrix& trained = areUsers ? data.byItem : data.byUser;
    return product(normalisedRows(trainedEntries(known, trained), trained), fit.inner[areUsers ? 1 : 0],
                   progress);
  }

 private:
  virtual void complete(GraphSettings& /*graph*/, const Settings& /*resolved*/) const {}

  Factors fitResolved(const TrainingData& data, const FitOptions& options,
                      const Progress& progress) const override {
    GraphSettings graph{.rank = options.rank,
                        .layers = static_cast<int>(numberIn(options.settings, "layers")),
                        .decay = numberIn(options.settings, "decay")};
    complete(graph, options.settings);
    GraphLoss loss(data, graph, progress);
    return descend(*this, loss, options, progress);
  }
};

class LightGcn : public GraphModel {
 public:
  LightGcn()
      : GraphModel(
            {.name = "lightgcn",
             .label = "LightGCN",
             .gist = "A graph network. Each user's and item's hidden tastes are mixed with those of their "
                     "neighbours, and of the neighbours' neighbours.",
             .description = "BPR's loss on the mean of the embeddings and their propagations over the "
                            "normalised graph, with every user weighed equally.",
             .colour = "#117755",
             .tasks = {Task::Ranking},
             .isSlow = true,
             .inDefaultStudy = false},
            graphSpecs("The default is larger for small or dense data.", {}),

            // Its score often rests or dips midway, until the decay has caught up with the fit.
            {{"decay"}, {"layers", {1, 2, 3, 4}}, {"step"}, stoppedOnValidation(0.6)}) {}

 private:
  Settings defaults(const TrainingData& data, int /*rank*/, const Settings& /*chosen*/) const override {
    // The constants were chosen on validation parts. There the authors' 0.0001 let even Yelp2018 overfit.
    const Shape shape = Shape::of(data);
    const double decay = std::clamp(std::max(110 / shape.pairs, 0.03 * shape.density()), 0.0002, 0.002);
    return {{"layers", 3}, {"decay", decay}, {"step", 0.07}, {"iterations", 800}};
  }
};

class XSimGcl : public GraphModel {
 public:
  XSimGcl()
      : GraphModel(
            {.name = "xsimgcl",
             .label = "XSimGCL",
             .gist =
                 "A graph network like LightGCN that also learns to tell every user and item from all the "
                 "others, which keeps bestsellers from crowding out the rest.",
             .description =
                 "BPR's loss on the mean of the embeddings' propagations, with noise in each, plus "
                 "InfoNCE between that mean and the first propagation.",
             .colour = "#5B6EE8",
             .tasks = {Task::Ranking},
             .isSlow = true,
             .inDefaultStudy = false},
            graphSpecs(
                "By default there is none.",
                {realSetting("contrast", "Contrast λ",
                             "The weight of InfoNCE. The default is lower with fewer users and items.", 0,
                             10),
                 realSetting("temperature", "Temperature τ", "InfoNCE divides each cosine by it.", 0.01, 10),
                 realSetting("noise", "Noise ε", "The length of what each layer adds to a row in training.",
                             0, 10)}),
            {{"contrast"}, {"temperature"}, {"noise"}, {"layers", {1, 2, 3, 4}}, stoppedOnValidation()}) {}

 private:
  Settings defaults(const TrainingData& data, int /*rank*/, const Settings& /*chosen*/) const override {
    // On validation parts of small data, the authors' 0.2 drowned the ranking loss.
    const Shape shape = Shape::of(data);
    const double contrast = std::clamp(std::sqrt(shape.users * shape.items) / 160'000, 0.02, 0.2);
    return {{"layers", 3},  {"decay", 0},          {"step", 0.02},     {"contrast", contrast},
            {"noise", 0.2}, {"temperature", 0.15}, {"iterations", 400}};
  }

  void complete(GraphSettings& graph, const Settings& resolved) const override {
    graph.hasLayerZero = graph.weighsUsersEqually = false;
    graph.noise = numberIn(resolved, "noise");
    graph.contrast = numberIn(resolved, "contrast");
    graph.temperature = numberIn(resolved, "temperature");
  }
};

}  // namespace

const Model& lightGcnModel() {
  static const LightGcn model;
  return model;
}

const Model& xSimGclModel() {
  static const XSimGcl model;
  return model;
}

}  // namespace asnmf
