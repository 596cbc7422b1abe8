#pragma once

#include <QMap>
#include <QTemporaryDir>

#include "core/models/model.h"

namespace asnmf {

struct PeerRun {
  double seconds = 0;
  Factors fit;
  QString note;
};

// Hands training pairs to peers.py and peers.R, and reads back their times and factors. ASNMF_PYTHON and
// ASNMF_RSCRIPT name the interpreters, which are otherwise python3 and Rscript.
class PeerRunner {
 public:
  using Options = QMap<QString, double>;

  // `common` goes to every peer.
  PeerRunner(const TrainingData& data, Options common);

  // The factors that implicit-top ranks.
  void offer(const Factors& fit) const;
  // Empty when the peer is not installed. Throws Error when it fails.
  std::vector<PeerRun> run(const QString& work, const Options& options) const;

 private:
  Matrix readFactors(const QString& name, Index rows) const;

  const TrainingData& data_;
  Options common_;
  QTemporaryDir folder_;
};

}  // namespace asnmf
