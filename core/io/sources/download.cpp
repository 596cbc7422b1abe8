#include "core/io/sources/download.h"

#include <QDir>
#include <QEventLoop>
#include <QNetworkAccessManager>
#include <QNetworkReply>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QTimer>

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/io/sources/data_source.h"

namespace asnmf {
namespace {

constexpr qint64 kMaxDownloadBytes = 100'000'000;
constexpr int kPollMs = 20;
constexpr int kSilenceTimeoutMs = 30'000;

// Qt checks certificates, and follows no redirect from https to http.
void fetchInto(QIODevice& file, const QUrl& url, const QString& advice, const Progress& progress) {
  QNetworkAccessManager network;
  network.setTransferTimeout(kSilenceTimeoutMs);
  const std::unique_ptr<QNetworkReply> reply(network.get(QNetworkRequest(url)));
  const auto fail = [&](const QString& cause) {
    return Error(QString("Cannot download %1: %2. %3").arg(url.toDisplayString(), cause, advice));
  };
  QEventLoop loop;
  QTimer tick;
  QObject::connect(&tick, &QTimer::timeout, &loop, &QEventLoop::quit);
  QObject::connect(reply.get(), &QNetworkReply::finished, &loop, &QEventLoop::quit);
  tick.start(kPollMs);
  do {
    loop.exec();
    const qint64 total = reply->header(QNetworkRequest::ContentLengthHeader).toLongLong();
    if (std::max(total, file.pos() + reply->bytesAvailable()) > kMaxDownloadBytes) {
      throw fail("it is larger than " + formatBytes(kMaxDownloadBytes) + ", which no benchmark is");
    }
    if (reply->bytesAvailable() > 0) file.write(reply->readAll());
    progress.report("Downloading " + url.fileName(), total > 0 ? std::min(file.pos(), total) : 0, total);
  } while (!reply->isFinished());
  if (reply->error() == QNetworkReply::OperationCanceledError) throw fail("the server stopped answering");
  if (reply->error() != QNetworkReply::NoError) throw fail(reply->errorString());
}

// A browser may trust a certificate, or know a proxy, that this program does not.
QString browserAdvice(const Benchmark& benchmark) {
  if (benchmark.urls.size() == 1)
    return "Fetch the archive in a browser instead, and open it in asnmf as it is.";
  return QString("Fetch %1 in a browser instead, save them in one folder, and open that folder in asnmf.")
      .arg(joinWithAnd(benchmark.urls));
}

// Empty when the folder holds the benchmark.
QString mismatchOf(const Benchmark& benchmark, const QString& folder, const Progress& progress) {
  const auto describe = [](Index users, Index items, std::int64_t pairs) {
    return joinWithAnd({formatCount(users, "user"), formatCount(items, "item"), formatCount(pairs, "pair")});
  };
  try {
    const DatasetPtr data = loadDataset({folder}, progress);
    const QString found = describe(data->users.size(), data->items.size(), data->pairs.entries());
    const QString expected = describe(benchmark.users, benchmark.items, benchmark.pairs);
    return found == expected ? QString() : QString("It has %1 instead of %2.").arg(found, expected);
  } catch (const Error& error) {
    return error.message();
  }
}

}  // namespace

QString defaultBenchmarkFolder() {
  return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/asnmf/benchmarks";
}

QString downloadBenchmark(const Benchmark& benchmark, const QString& parentFolder, const Progress& progress) {
  const QString folder = QDir(parentFolder).absoluteFilePath(benchmark.key);
  if (QFileInfo::exists(folder) && !QDir().rmdir(folder)) {
    if (mismatchOf(benchmark, folder, progress).isEmpty()) return folder;
    throw Error(QString("%1 exists and does not hold %2. Move it away, or choose another folder.")
                    .arg(folder, benchmark.name));
  }
  createFolder(parentFolder);
  // Beside its destination, so that one rename makes it appear.
  const QTemporaryDir staging(QDir(parentFolder).absoluteFilePath(".download-XXXXXX"));
  if (!staging.isValid())
    throw Error(QString("Cannot write in %1: %2.").arg(parentFolder, staging.errorString()));
  const QString staged = staging.filePath(benchmark.key);
  createFolder(staged);
  for (const QString& address : benchmark.urls) {
    const QUrl url(address);
    writeFileAtomically(QDir(staged).filePath(url.fileName()),
                        [&](QIODevice& file) { fetchInto(file, url, browserAdvice(benchmark), progress); });
  }
  if (const QString mismatch = mismatchOf(benchmark, staged, progress); !mismatch.isEmpty()) {
    throw Error(QString("The download is not %1, and was discarded. %2").arg(benchmark.name, mismatch));
  }
  if (!QDir().rename(staged, folder)) throw Error(QString("Cannot create the folder %1.").arg(folder));
  return folder;
}

}  // namespace asnmf
