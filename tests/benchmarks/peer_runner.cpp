#include "tests/benchmarks/peer_runner.h"

#include <QProcess>

#include <cstring>

#include "core/base/files.h"
#include "core/base/text.h"

namespace asnmf {
namespace {

constexpr int kNotInstalled = 3;

QByteArray bytesOf(const std::vector<Index>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()),
          static_cast<qsizetype>(numbers.size() * sizeof(Index))};
}

QByteArray bytesOf(const Matrix& factors) {
  QByteArray bytes;
  for (Index row = 0; row < factors.rows(); ++row) {
    bytes.append(reinterpret_cast<const char*>(factors.row(row)),
                 factors.columns() * qsizetype{sizeof(float)});
  }
  return bytes;
}

}  // namespace

PeerRunner::PeerRunner(const TrainingData& data, Options common) : data_(data), common_(std::move(common)) {
  common_.insert({{"users", data.users()}, {"items", data.items()}});
  const std::vector<Index> offsets(data.byUser.offsets.begin(), data.byUser.offsets.end());
  writeFileAtomically(folder_.filePath("offsets"), bytesOf(offsets));
  writeFileAtomically(folder_.filePath("indices"), bytesOf(data.byUser.indices));
}

void PeerRunner::offer(const Factors& fit) const {
  writeFileAtomically(folder_.filePath("users"), bytesOf(fit.users));
  writeFileAtomically(folder_.filePath("items"), bytesOf(fit.items));
}

Matrix PeerRunner::readFactors(const QString& name, Index rows) const {
  const QByteArray bytes = readWholeFile(folder_.filePath(name));
  const qsizetype rowBytes = bytes.size() / rows;
  Matrix factors(rows, static_cast<int>(rowBytes / sizeof(float)));
  for (Index row = 0; row < rows; ++row)
    std::memcpy(factors.row(row), bytes.data() + row * rowBytes, rowBytes);
  return factors;
}

std::vector<PeerRun> PeerRunner::run(const QString& work, const Options& options) const {
  const bool inR = work.startsWith("rsparse");
  QStringList arguments{QString(ASNMF_BENCHMARK_FOLDER) + (inR ? "/peers.R" : "/peers.py"), folder_.path(),
                        work};
  Options all = common_;
  all.insert(options);
  for (const QString& name : all.keys()) arguments.append(name + "=" + formatExact(all[name]));

  QProcess peer;
  peer.start(inR ? qEnvironmentVariable("ASNMF_RSCRIPT", "Rscript")
                 : qEnvironmentVariable("ASNMF_PYTHON", "python3"),
             arguments);
  if (!peer.waitForStarted()) return {};
  peer.waitForFinished(-1);
  const bool ended = peer.exitStatus() == QProcess::NormalExit;
  if (ended && peer.exitCode() == kNotInstalled) return {};
  if (!ended || peer.exitCode() != 0) {
    throw Error(QString("%1 failed: %2").arg(work, QString::fromLocal8Bit(peer.readAllStandardError())));
  }

  std::vector<PeerRun> runs;
  for (const QString& line :
       QString::fromUtf8(peer.readAllStandardOutput()).split('\n', Qt::SkipEmptyParts)) {
    const QString number = QString::number(runs.size());
    runs.push_back(
        {line.section(' ', 0, 0).toDouble(),
         {readFactors("users-" + number, data_.users()), readFactors("items-" + number, data_.items()), {}},
         line.section(' ', 1).trimmed()});
  }
  return runs;
}

}  // namespace asnmf
