#pragma once

#include <functional>
#include <optional>

#include "core/base/progress.h"
#include "core/data/training_data.h"
#include "core/kernels/matrix.h"
#include "core/models/settings.h"

namespace asnmf {

// A trained model. Every model scores (user, item) as users.row(user) · items.row(item): a bias is a column,
// and a mean of several models' scores is their columns side by side. A user or item without training data
// has a row of zeros, except where the model needs none, as Popular's users. Ratings are shifted like
// TrainingData::byUser.
struct Fit {
  Matrix users;
  Matrix items;
  Settings settings;  // As resolved: every declared setting has its value.
  int iterations = 0;

  std::size_t bytes() const { return users.bytes() + items.bytes(); }
};

// The state after one pass. Its functions cost time only when called, and are valid during the callback.
struct Iteration {
  int number = 0;  // From 1.
  std::function<Fit()> snapshot;
  std::function<double()> objective;  // Empty for a model without one.
};

struct FitOptions {
  int rank = 64;
  std::uint64_t seed = 0;
  Settings settings = {};  // Those left out take their default for the data.
  // Returns false to end training early with the present state.
  std::function<bool(const Iteration&)> onIteration = {};
};

// Stateless: one instance serves all threads.
class Model {
 public:
  struct Identity {
    QString name;         // as-nmf
    QString label;        // AS-NMF
    QString description;  // One sentence, for tooltips and the report's methods.
    QString colour;       // #RRGGBB from the Okabe–Ito palette.
    bool usesRank = true;
    bool predictsRatings = true;
    bool threaded = true;  // Whether one fit keeps every thread busy.
  };

  virtual ~Model() = default;

  virtual const Identity& identity() const = 0;
  virtual const std::vector<SettingSpec>& settingSpecs() const = 0;

  bool serves(Task task) const { return task == Task::Ranking || identity().predictsRatings; }
  // Throws Error when it does not.
  void requireServes(Task task) const;

  // `chosen`, completed with defaults that are derived from the training data and the rank alone.
  virtual Settings resolve(const TrainingData& data, int rank, const Settings& chosen) const = 0;

  // Where tuning searches: the settings that it may multiply up or down, most influential first.
  virtual QStringList tunedSettings(Task task) const = 0;

  // The peak memory that fit() needs, so that a rank that cannot fit is refused before it starts.
  virtual double bytesNeeded(Index users, Index items, std::int64_t pairs,
                             const FitOptions& options) const = 0;

  // The same inputs give the same bits for any thread count. Throws Error or Stopped.
  virtual Fit fit(const TrainingData& data, const FitOptions& options, const Progress& progress) const = 0;

  // A one-row matrix that scores a new user against fit.items, or a new item against fit.users. `known` is
  // shifted like data.byUser.
  virtual Matrix foldInUser(const TrainingData& data, const Fit& fit, SparseRow known) const = 0;
  virtual Matrix foldInItem(const TrainingData& data, const Fit& fit, SparseRow known) const = 0;
};

// In the order in which they are shown.
const std::vector<const Model*>& allModels();
// Null for an unknown name.
const Model* findModel(const QString& name);
// Throws Error, listing the known names.
const Model& modelNamed(const QString& name);

}  // namespace asnmf
