#include "core/io/sources/data_source.h"

#include "core/base/text.h"
#include "core/data/synthetic.h"
#include "core/io/building/activity_filter.h"
#include "core/io/building/dataset_builder.h"
#include "core/io/building/item_titles.h"
#include "core/io/building/preprocessing.h"
#include "core/io/formats/data_files.h"
#include "core/io/options/import_question.h"
#include "core/io/sources/benchmarks.h"

namespace asnmf {
namespace {

Dataset readFiles(const DataFiles& files, const DataSource& source, const Progress& progress) {
  std::vector<Listing> listings;
  listings.reserve(3);
  const Listing& training = listings.emplace_back(readListing(files.data, source.import, progress));
  if (!source.validationPath.isEmpty()) {
    if (!files.test)
      throw ImportQuestion("A validation file belongs to a given split, which needs a test file too.",
                           {{"Name one with", {{"test"}}}});
    listings.push_back(
        readListing(findDataFile(source.validationPath, progress), source.import, progress, &training));
  }
  if (files.test) listings.push_back(readListing(*files.test, source.import, progress, &training));
  return buildDataset(listings, source.import, progress);
}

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

}  // namespace

DatasetPtr loadDataset(const DataSource& source, const Progress& progress) {
  if (source.path == kSamplePath) return loadSample(source, progress);
  DataFiles files = findDataFiles(source.path, source.import.member, progress);
  if (!source.import.member.isEmpty() && !source.import.acceptDoubts && files.data.path == source.path &&
      files.data.members.isEmpty() && files.data.parts.isEmpty())
    Doubts().raiseNeedless(files.data.label() + " is no archive or folder.", "member");
  if (!source.testPath.isEmpty()) files.test = findDataFile(source.testPath, progress);
  Dataset dataset = readFiles(files, source, progress);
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
}

}  // namespace asnmf
