#include <QJsonDocument>
#include <QJsonObject>

#include "core/base/files.h"
#include "core/command/job_files.h"
#include "core/kernels/dense.h"

namespace asnmf {
namespace {

// The text "no" would count as true in most languages.
QJsonValue jobValueOf(const QVariant& value) {
  const QString word = value.toString().toLower();
  if (word == kYes || word == "true") return true;
  if (word == kNo || word == "false") return false;
  return QJsonValue::fromVariant(value);
}

void writeIds(const QString& path, const char* kind, const std::vector<Index>& indices,
              const std::function<QString(Index)>& idOf) {
  CsvWriter csv({kind, "id"}, CsvText::Exact);
  for (std::int64_t number = 0; const Index index : indices) csv.integer(number++).text(idOf(index)).endRow();
  writeFileAtomically(path, csv.bytes());
}

}  // namespace

Numbering Numbering::of(const TrainingData& data) {
  return {occupiedRows(data.byUser), occupiedRows(data.byItem)};
}

void writeJob(const QDir& folder, const TrainingData& data, const FitOptions& options, int top, int threads,
              const Progress& progress) {
  const Numbering numbering = Numbering::of(data);
  QJsonObject settings;
  for (const auto& [name, value] : options.settings.asKeyValueRange()) settings[name] = jobValueOf(value);
  // Every language's generator takes a seed of 31 bits.
  const QJsonObject job{{"users", static_cast<int>(numbering.users.size())},
                        {"items", static_cast<int>(numbering.items.size())},
                        {"rank", options.rank},
                        {"seed", static_cast<int>(options.seed % (1U << 31))},
                        {"top", numbering.listLength(top)},
                        {"threads", threads},
                        {"settings", settings}};
  writeFileAtomically(folder.filePath("job.json"), QJsonDocument(job).toJson());
  writeIds(folder.filePath("users.csv"), "user", numbering.users,
           [&](Index user) { return data.rows.userId(user); });
  writeIds(folder.filePath("items.csv"), "item", numbering.items,
           [&](Index item) { return data.rows.itemId(item); });

  const std::vector<Index> userNumbers = positionsAmong(numbering.users, data.users());
  const std::vector<Index> itemNumbers = positionsAmong(numbering.items, data.items());
  writeFileAtomically(folder.filePath("train.csv"), [&](QIODevice& file) {
    constexpr qsizetype kBlockBytes = 1 << 20;
    CsvWriter csv(data.rows.header());
    const auto writeNumbers = [&](Index user, Index item) {
      if (csv.bytes().size() > kBlockBytes) file.write(csv.takeBytes());
      csv.integer(userNumbers[user]).integer(itemNumbers[item]);
    };
    data.rows.write(csv, data.byUser, data.events, data.task, writeNumbers, progress);
    file.write(csv.bytes());
  });
}

}  // namespace asnmf
