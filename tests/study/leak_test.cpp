#include <map>

#include "core/base/random.h"
#include "core/data/validation_split.h"
#include "core/evaluation/predictor.h"
#include "core/evaluation/tasks.h"
#include "core/running/trainer.h"
#include "core/study/parse_options.h"
#include "core/study/study.h"
#include "tests/support/reading.h"

namespace asnmf {
namespace {

constexpr int kLogRate = 80;
constexpr int kLogUsers = 70;
constexpr int kLogItems = 60;

struct LoggedRow {
  int user;
  int item;
  int value;  // A return is negative.
  std::int64_t time;
};
using Log = std::vector<LoggedRow>;

// In the order of time, with tastes, many repeats and some returns. Ids are even, which leaves room between
// them.
Log seededLog(Random& random) {
  Log log;
  for (std::int64_t time = 1'700'000'000; log.size() < 1500; time += 1 + random.below(100)) {
    const int user = random.below(1 + random.below(kLogUsers));
    const int item =
        3 * random.below(1 + random.below(kLogItems / 3)) + (random.below(5) == 0 ? 0 : user % 3);
    log.push_back({2 * user, 2 * item, random.below(8) == 0 ? -2 : 3 + random.below(3), time});
  }
  return log;
}

DatasetPtr loadLog(const Log& log, const QString& options) {
  QByteArray text = "user,item,quantity,timestamp\n";
  for (const auto& [user, item, value, time] : log)
    text += QString("%1,%2,%3,%4\n").arg(user).arg(item).arg(value).arg(time).toUtf8();
  return test::loadBytes(text, options);
}

// Other items, values and times for the rows after the cut, found here by the rules of the manual. A cut lies
// at a share of the rows that count, so their number stays, in all or for each user.
Log alteredAfterCut(Log log, const SplitSpec& spec, bool ofValidation, Random& random) {
  const bool isPerUser = spec.kind != SplitKind::Time;
  const auto groupOf = [&](const LoggedRow& row) { return isPerUser ? row.user : 0; };
  const auto counts = [&](const LoggedRow& row) { return usesValues(spec.task) || row.value > 0; };
  const auto before = [&](int count, int rate) {
    if (!usesRate(spec.kind)) return count - 1;
    return isPerUser ? std::max(1, std::min((count * rate + 50) / 100, count - 1)) : count * rate / 100;
  };
  std::map<int, int> left;
  for (const LoggedRow& row : log) left[groupOf(row)] += counts(row) ? 1 : 0;
  for (auto& [group, count] : left) {
    count = before(count, kLogRate);
    if (ofValidation && count > 1) count = before(count, 90);
  }
  for (LoggedRow& row : log) {
    if (int& count = left[groupOf(row)]; count > 0) {
      count -= counts(row) ? 1 : 0;
      continue;
    }
    if (!isPerUser) row.user = random.below(3 * kLogUsers);
    row.item = random.below(3 * kLogItems);
    row.value = row.value > 0 ? 3 + random.below(9) : -1 - random.below(20);
    row.time += 1'000'000;
  }
  return log;
}

// By ids, since the indices move with those that come later.
QStringList pairsByIds(const Dataset& data, const SparseMatrix& pairs) {
  QStringList texts;
  for (Index user = 0; user < pairs.rows(); ++user) {
    for (auto entry = pairs.offsets[user]; entry < pairs.offsets[user + 1]; ++entry) {
      texts << data.users.text(user) + '/' + data.items.text(pairs.indices[entry]) + '=' +
                   QString::number(pairs.values[entry]);
    }
  }
  return texts;
}

QStringList trainingByIds(const Dataset& data, const TrainingData& training) {
  QStringList texts = pairsByIds(data, training.byUser);
  texts << QString("scale %1 to %2").arg(training.lowest).arg(training.highest);
  training.events.forEachPair([&](Index user, Index item, std::span<const Event> events) {
    if (!training.byUser.row(user).contains(item)) return;
    for (const Event& event : events) texts << QString("%1 at %2").arg(event.value).arg(event.time);
  });
  return texts;
}

// The rank, the settings and every user's whole list.
QStringList fitByIds(const Dataset& data, const Split& split, const Model& model) {
  Study study;
  study.task = split.spec.task;
  study.split = split.spec.kind;
  study.seen = split.spec.seen;
  study.tune = true;
  study.tuning.budget = 3;
  // The networks stop by one rule, so one of them shows it.
  const Settings fixed = QStringList{"lightgcn", "mult-vae"}.contains(model.identity().name)
                             ? Settings{{"iterations", 5}}
                             : Settings();
  study.settings[model.identity().name] = fixed;
  const CellKey key =
      study.cellKey(model.identity().name, split.spec.rate, 4, static_cast<int>(split.spec.seed));
  const Trained trained = trainModel(data, split.train, study.fitRequest(data, key), nullptr, {});
  std::vector<TopListRequest> requests;
  for (Index user = 0; user < data.users.size(); ++user) {
    if (!split.histories().row(user).empty()) requests.push_back({user, kLogItems});
  }
  std::vector<QString> lists(requests.size());
  const auto take = [&](std::size_t request, std::span<const ScoredItem> list) {
    lists[request] += data.users.text(requests[request].user) + ':';
    for (const ScoredItem& entry : list) lists[request] += ' ' + data.items.text(entry.item);
  };
  // Tuning may end in Popular's lists, so the model's own defaults are tried as well.
  for (const FittedPtr& fit : {trained.model, model.train(split.train, {.rank = 4, .settings = fixed}, {})})
    Predictor(split, *fit, {}).topLists({requests, split.hidden(), split.candidateItems()}, take, {});
  QStringList texts{model.identity().name, QString::number(keyOfSettings(trained.resolution.settings))};
  return texts + QStringList(lists.begin(), lists.end());
}

// Every file of every job folder that a tuned command gets.
QByteArray shownToACommand(const Dataset& data, const Split& split) {
  const test::Folder folder;
  test::writeFile(folder.filePath("copy.sh"), R"(cat "$1"/* >> shown
cd "$1"; sed '1d; s/.*/1/' users.csv > U.csv; sed '1d; s/,.*//' items.csv > V.csv)");
  Study study;
  study.task = split.spec.task;
  study.split = split.spec.kind;
  study.seen = split.spec.seen;
  study.setCommand(Command::parse("Mine", "sh copy.sh", folder.path()));
  study.commands.front().allow();
  applyRange(study, "Mine.depth=1,9");
  study.tune = true;
  study.tuning.budget = 2;
  const CellKey key = study.cellKey("Mine", split.spec.rate, 4, static_cast<int>(split.spec.seed));
  trainModel(data, split.train, study.fitRequest(data, key), nullptr, {});
  return folder.read("shown");
}

}  // namespace

class LeakTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void rowsAfterTheCutChangeNothingBeforeIt_data() {
    QTest::addColumn<SplitSpec>("spec");
    QTest::addColumn<QString>("options");
    std::uint64_t seed = 0;
    for (const SplitInfo& split : allSplits()) {
      for (const TaskInfo& task : allTasks()) {
        for (const char* options : {"merge=mean", "merge=sum", "merge=latest min-value=3",
                                    "merge=max min-user-interactions=5 min-item-interactions=4"}) {
          if (!split.usesTimes) continue;
          QTest::addRow("%s, %s, %s", split.name, task.name, options)
              << SplitSpec{task.value, split.value, split.usesRate ? kLogRate : 0, seed++} << options;
        }
      }
      if (!split.usesTimes) continue;
      QTest::addRow("%s, seen items allowed", split.name) << SplitSpec{.kind = split.value,
                                                                       .rate = split.usesRate ? kLogRate : 0,
                                                                       .seed = seed + 100,
                                                                       .seen = Seen::Allowed}
                                                          << "merge=sum min-item-interactions=2";
    }
  }

  void rowsAfterTheCutChangeNothingBeforeIt() {
    QFETCH(SplitSpec, spec);
    QFETCH(QString, options);
    Random random(spec.seed);
    const Log log = seededLog(random);
    const DatasetPtr data = loadLog(log, options);
    const Split split = makeSplit(*data, spec);
    const Split validation = wholeValidationSplit(*data, split.train, spec, 0);
    QCOMPARE(validation.spec.kind, spec.kind);
    QCOMPARE(validation.spec.seen, spec.seen);

    const DatasetPtr other = loadLog(alteredAfterCut(log, spec, false, random), options);
    const Split otherSplit = makeSplit(*other, spec);
    QVERIFY(pairsByIds(*other, otherSplit.test) != pairsByIds(*data, split.test));
    QCOMPARE(trainingByIds(*other, otherSplit.train), trainingByIds(*data, split.train));
    QCOMPARE(pairsByIds(*other, wholeValidationSplit(*other, otherSplit.train, spec, 0).test),
             pairsByIds(*data, validation.test));
    for (const Model* model : allModels()) {
      if (model->serves(spec.task) && model->unmetNeed(true, spec.seen).isEmpty())
        QCOMPARE(fitByIds(*other, otherSplit, *model), fitByIds(*data, split, *model));
    }

    const QByteArray shown = shownToACommand(*data, split);
    QCOMPARE(shown.count("user,item,value,time"), 3);
    QCOMPARE(shownToACommand(*other, otherSplit), shown);

    const DatasetPtr third = loadLog(alteredAfterCut(log, spec, true, random), options);
    QCOMPARE(trainingByIds(*third, makeValidationSplit(*third, makeSplit(*third, spec).train, spec).train),
             trainingByIds(*data, validation.train));
  }
};

ASNMF_REGISTER_TEST(LeakTest)

}  // namespace asnmf

#include "leak_test.moc"
