#include <QTemporaryDir>

#include <list>
#include <mutex>

#include "core/base/parallel.h"
#include "core/command/child_process.h"
#include "core/command/command.h"
#include "core/command/fitted_command.h"
#include "core/models/training.h"

namespace asnmf {
namespace {

std::vector<SettingSpec> specsOf(const Command& command) {
  std::vector<SettingSpec> specs;
  for (const QString& name : command.settings) {
    specs.push_back({name, name, "Your program gets it in job.json: a number, yes or no, or any text.",
                     SettingSpec::Kind::Any, -1e300, 1e300});
  }
  return specs;
}

QProcessEnvironment environmentFor(const TrainingData& data, int threads) {
  QProcessEnvironment environment;
  // So that numerical libraries keep to the share, and Python's output arrives before a hang.
  for (const char* name : {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"})
    environment.insert(name, QString::number(threads));
  environment.insert("PYTHONUNBUFFERED", "1");
  environment.insert(QProcessEnvironment::systemEnvironment());
  environment.insert("ASNMF_TASK", usesValues(data.task) ? "ratings" : "ranking");
  environment.insert("ASNMF_SEEN", data.seen == Seen::Allowed ? "allowed" : "excluded");
  return environment;
}

class CommandModel : public Model {
 public:
  CommandModel(const Command& command, int top)
      : Model(
            {.name = command.name,
             .label = command.name,
             .gist = QString("Your own model, trained by the command “%1”.").arg(command.line()),
             .description =
                 QString("A separate program, run as “%1” for each fit and given only the data to train on. "
                         "Settings that are neither given nor searched keep its own defaults, and its time "
                         "includes starting it and exchanging files.")
                     .arg(command.line()),
             .colour = {},
             .isCommand = true},
            specsOf(command)),
        command_(command),
        top_(top) {}

  bool isOf(const Command& command, int top) const { return command_ == command && top_ == top; }

  // Of its answer. What the program itself needs cannot be known.
  double bytesNeeded(Index users, Index items, std::int64_t /*pairs*/,
                     const FitOptions& options) const override {
    return std::max(factorBytes(users, items, options.rank), 40.0 * users * std::min(top_, items));
  }

 private:
  FittedPtr trainOwn(const TrainingData& data, const FitOptions& options,
                     const Progress& progress) const override {
    if (!command_.isAllowed()) throw Error(command_.refusal());
    const QTemporaryDir job(QDir::temp().absoluteFilePath("asnmf-job-XXXXXX"));
    if (!job.isValid())
      throw Error(QString("Cannot create a job folder in %1: %2.").arg(QDir::tempPath(), job.errorString()));
    const Settings settings = resolve(data, options.rank, options.settings);
    const int threads = threadShare();
    writeJob(job.path(), data, {options.rank, options.seed, settings}, top_, threads, progress);
    requireUnchanged();
    const ProgramRun run = runToEnd(command_.name, command_.arguments() << job.path(), folderToRunIn(),
                                    environmentFor(data, threads), progress);
    try {
      if (!run.failure.isEmpty()) throw Error(run.failure);
      requireUnchanged();
      return fittedCommand(readAnswer(job.path(), data, top_, progress), data, settings, top_);
    } catch (const Error& error) {
      throw Error(run.withOutput(error.message()));
    }
  }

  // A script that was named by its whole path may have moved with its study, away from the folder.
  QString folderToRunIn() const {
    const bool hasMoved = !QFileInfo(command_.folder).isDir() && command_.arguments() != command_.words;
    return hasMoved ? QFileInfo(command_.files.front().path).path() : command_.folder;
  }

  // Results are kept under the files' hashes.
  void requireUnchanged() const {
    Command now = command_;
    now.rehash();
    for (const ScriptFile& file : now.files) {
      if (std::ranges::count(command_.files, file) == 0)
        throw Error(QString("%1 changed while the study was running.").arg(file.named));
    }
  }

  const Command command_;
  const int top_;
};

}  // namespace

const Model& Command::model(int top) const {
  static std::mutex mutex;
  static auto* const models = new std::list<CommandModel>;  // Jobs may still use them as the process ends.
  const std::scoped_lock lock(mutex);
  const auto found =
      std::ranges::find_if(*models, [&](const CommandModel& any) { return any.isOf(*this, top); });
  return found != models->end() ? *found : models->emplace_front(*this, top);
}

}  // namespace asnmf
