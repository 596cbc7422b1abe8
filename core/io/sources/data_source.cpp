#include "core/io/sources/data_source.h"

#include <QDeadlineTimer>

#include <algorithm>

#include "core/base/text.h"
#include "core/data/synthetic.h"
#include "core/io/building/activity_filter.h"
#include "core/io/building/dataset_builder.h"
#include "core/io/building/item_titles.h"
#include "core/io/building/preprocessing.h"
#include "core/io/fields/dates.h"
#include "core/io/formats/data_files.h"
#include "core/io/formats/image_files.h"
#include "core/io/options/import_question.h"
#include "core/io/sources/benchmarks.h"

namespace asnmf {
namespace {

DataFiles filesOf(const DataSource& source, const Progress& progress) {
  DataFiles files = findDataFiles(source.path, source.import.member, progress);
  if (!source.import.member.isEmpty() && !source.import.acceptDoubts && files.data.path == source.path &&
      files.data.members.isEmpty() && files.data.parts.isEmpty())
    Doubts().raiseNeedless(files.data.label() + " is no archive or folder.", "member");
  if (!source.testPath.isEmpty()) files.test = findDataFile(source.testPath, progress);
  if (!source.validationPath.isEmpty()) files.validation = findDataFile(source.validationPath, progress);
  if (files.validation && !files.test)
    throw ImportQuestion("A validation file belongs to a given split, which needs a test file too.",
                         {{"Name one with", {{"test"}}}});
  return files;
}

std::vector<Listing> readFiles(const DataFiles& files, const ImportOptions& options,
                               const Progress& progress) {
  std::vector<Listing> listings;
  listings.reserve(3);
  const Listing& training = listings.emplace_back(readListing(files.data, options, progress));
  for (const std::optional<Input>& heldOut : {files.validation, files.test}) {
    if (heldOut) listings.push_back(readListing(*heldOut, options, progress, &training));
  }
  return listings;
}

// Tries answers on the first rows of the data, so that none is offered that leads nowhere.
class AnswerTrial {
 public:
  AnswerTrial(DataSource source, const Progress& progress)
      : source_(std::move(source)), progress_(progress.silent()) {
    source_.import.readsOnlySample = true;
  }

  Question withWorkingAnswers(Question question) const {
    // The first rows say nothing about a question that they do not raise.
    if (obstacleTo(source_.import).cause != question.cause) return question;
    std::erase_if(question.answers, [&](const Answer& answer) {
      return answer.isComplete() && !leadsToImport(source_.import, question, answer, 1);
    });
    return question;
  }

 private:
  // An answer may lead to further questions, but not from one bad row to the next.
  bool leadsToImport(const ImportOptions& before, const Question& question, const Answer& answer,
                     int depth) const {
    constexpr int kDeepest = 6;
    const auto isAboutBadRow = [](const Question& asked) {
      return !asked.answers.empty() && asked.answers[0].options[0].name == "skip-bad-rows";
    };
    if (depth > kDeepest || deadline_.hasExpired()) return true;
    const ImportOptions options = answered(before, answer);
    const Question next = obstacleTo(options);
    if (next.isEmpty()) return true;
    if (next.cause == question.cause || (isAboutBadRow(question) && isAboutBadRow(next))) return false;
    return std::ranges::any_of(next.answers, [&](const Answer& further) {
      return further.isComplete() && leadsToImport(options, next, further, depth + 1);
    });
  }

  // Empty if the first rows are read, and make sense.
  Question obstacleTo(const ImportOptions& options) const try {
    constexpr Index kFewestToJudge = 100;
    DataSource source = source_;
    source.import = options;
    const Listing listing = std::move(readFiles(filesOf(source, progress_), options, progress_)[0]);
    if (listing.summary.rowsSkipped * 2 > listing.summary.rowsRead) return {"Most rows are skipped."};
    const auto areNoIds = [&](const IdPool& ids) {
      Index times = 0;
      for (Index id = 0; id < ids.size(); ++id) times += isDate(ids[id]) || isClock(ids[id]) ? 1 : 0;
      const bool connectNothing = ids.size() < 2 || ids.size() == std::ssize(listing);
      return times * 2 > ids.size() ||
             (connectNothing && !listing.isCut && std::ssize(listing) >= kFewestToJudge);
    };
    return {areNoIds(listing.userIds) || areNoIds(listing.itemIds) ? "The ids are none." : ""};
  } catch (const ImportQuestion& asked) {
    return asked.question();
  } catch (const Error& error) {
    return {error.message()};
  }

  DataSource source_;
  Progress progress_;
  // Opening a large workbook or tar file is slow. After this, answers are offered untried.
  QDeadlineTimer deadline_{std::chrono::seconds(10)};
};

void takeTitles(Dataset& dataset, const Input& table, double leastShare, const ImportOptions& options,
                const Progress& progress) {
  QStringList titles = readItemTitles(table, dataset.items, options.acceptDoubts, progress);
  const qsizetype found = titles.size() - titles.count(QString());
  const QString share = QString("%1 of %2").arg(formatCount(found), formatCount(titles.size(), "item"));
  if (found == 0 || static_cast<double>(found) < leastShare * static_cast<double>(titles.size())) {
    throw Error(QString("%1 has titles for %2.").arg(table.label(), share));
  }
  dataset.titles = std::move(titles);
  dataset.summary.notes << QString("Titles for %1 come from %2.").arg(share, table.label());
}

void addTitles(Dataset& dataset, const std::optional<Input>& beside, const ImportOptions& options,
               const Progress& progress) {
  const QString& path = options.titlesPath;
  if (path == kNone) return;
  if (!path.isEmpty()) return takeTitles(dataset, findDataFile(path, progress), 0, options, progress);
  if (!beside || !dataset.titles.isEmpty()) return;
  try {
    // A table that misses many items belongs to other data in the same folder.
    constexpr double kLeastTitledShare = 0.9;
    takeTitles(dataset, *beside, kLeastTitledShare, options, progress);
  } catch (const Error& error) {
    dataset.summary.notes << "No titles were loaded. " + error.message();
  }
}

void applyMinimums(Dataset& dataset, const ImportOptions& options, const Progress& progress) {
  if (options.minValue && dataset.interactions() == 0) {
    throw ImportQuestion(QString("No pair of %1 has a value of at least %2.")
                             .arg(dataset.name, formatExact(*options.minValue)),
                         {{"Lower", {{"min-value"}}}});
  }
  const Index users = dataset.users.size();
  const Index items = dataset.items.size();
  filterByActivity(dataset, options.minUserInteractions, options.minItemInteractions, progress);
  if (dataset.pairs.entries() == 0) {
    throw ImportQuestion(QString("The minimum interactions leave nothing of %1.").arg(dataset.name),
                         {{"Lower", {{"min-user-interactions"}}}, {"Lower", {{"min-item-interactions"}}}});
  }
  if (dataset.summary.pairsFiltered > 0) dropUnusedIds(dataset);
  describeMinimums(dataset, options, users, items);
}

DatasetPtr loadSample(const DataSource& source, const Progress& progress) {
  const ImportOptions& options = source.import;
  const ImportOptions filter{.acceptDoubts = options.acceptDoubts,
                             .minUserInteractions = options.minUserInteractions,
                             .minItemInteractions = options.minItemInteractions};
  if (!source.testPath.isEmpty() || !source.validationPath.isEmpty() || options != filter) {
    throw Error(
        "The sample is no file: it takes no test file, and no import option but the minimum interactions.");
  }
  if (options.minUserInteractions == 0 && options.minItemInteractions == 0) return makeSynthetic();
  Dataset dataset = *makeSynthetic();
  applyMinimums(dataset, options, progress);
  return share(std::move(dataset));
}

void refuseImages(const QString& path) {
  if (!holdsImages(path)) return;
  throw Error(QString("%1 holds images, not ratings. To find their parts, use asnmf parts.")
                  .arg(Input{path}.label()));
}

}  // namespace

DatasetPtr loadDataset(const DataSource& source, const Progress& progress) try {
  if (source.path == kSamplePath) return loadSample(source, progress);
  const DataFiles files = filesOf(source, progress);
  Dataset dataset = [&] {
    std::vector<Listing> listings = readFiles(files, source.import, progress);
    return buildDataset(listings, source.import, progress);
  }();
  if (dataset.pairs.entries() == 0)
    throw Error(QString("Every row of %1 lacks an id or is unrated.").arg(files.data.label()));
  dropUnusedIds(dataset);
  const Benchmark* benchmark = recogniseBenchmark(files.data.fileName(), dataset);
  dataset.name = benchmark != nullptr
                     ? benchmark->name
                     : stemOf(source.import.member.isEmpty() ? source.path : files.data.fileName());
  if (files.data.fileName() != Input{source.path}.fileName())
    dataset.summary.format.prepend(files.data.fileName() + ": ");
  describePreprocessing(dataset, source.import);
  applyMinimums(dataset, source.import, progress);
  addTitles(dataset, files.titles, source.import, progress);
  progress.check();
  return share(std::move(dataset));
} catch (const ImportQuestion& asked) {
  refuseImages(source.path);
  throw ImportQuestion(AnswerTrial(source, progress).withWorkingAnswers(asked.question()));
} catch (const Error&) {
  refuseImages(source.path);
  throw;
}

}  // namespace asnmf
