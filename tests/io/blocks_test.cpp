#include <rapidcheck.h>
#include <tbb/global_control.h>

#include <atomic>
#include <map>

#include "core/base/random.h"
#include "core/io/building/dataset_builder.h"
#include "tests/support/reading.h"

namespace asnmf {
namespace {

constexpr std::size_t kOneBlock = 1'000'000;

// More rows than the sample takes, so that the lines after them are read in blocks.
QByteArray plainStart() {
  QByteArray text = "user,item,rating,date,title,event\n";
  for (int row = 0; row < 2300; ++row)
    text += QString("u%1,%2,%3,2024-01-31,Up,view\n").arg(row % 50).arg(row % 67).arg(row % 5 + 1).toUtf8();
  return text;
}

// Lines whose meaning depends on those around them, or that leave a trace beyond their pair.
QByteArray anyAwkwardLines() {
  static const std::vector<QByteArray> sound{
      "u1,1,4,2024-02-01,Up,view",
      "a long name,another long name,2.5,1700000000,Heat,view",
      "\"u2\",\"7\",\"3\",\"2024-02-02\",\"\",\"view\"",
      "u3,\"two\nlines\",3,2024-02-03,Up,view",
      "u4,8,3,2024-02-04,\"a\n\nu9,9,1\n# no comment\n\"\"b\"\"\n\",view",
      "u5,\"9\r\n\",1,2024-02-05,\"x\n,\",view",
      "u6,7\" single,2,2024-02-06,Up,view",
      "u7,é,5,01/02/2024,Up,view",
      "u7,2,5,13/02/2024,Up,view",
      "Total,3,4,2024-02-07,Up,view",
      ",3,4,2024-02-08,Up,view",
      "user,item,rating,date,title,event",
      "# a \"comment",
      ""};
  static const std::vector<QByteArray> doubtful{"u8,\"open,1,2024-02-09,Up,view",
                                                "u8,closed\",1,2024-02-09,Up,view",
                                                "u8,4,many,2024-02-10,Up,view",
                                                "u8,4,\"1,234\",2024-02-11,Up,view",
                                                "u8,5,\"1,5\",2024-02-11,Up,view",
                                                "u8,6,99,2024-02-12,Up,view",
                                                "u8,7,1,soon,Up,view",
                                                "u8,8,1,2024-02-13,Up,purchase",
                                                "u8,9,1,2024-02-14,Up,view,more",
                                                "Sum,,many,,,,more"};
  QByteArray text;
  for (int lines = *rc::gen::inRange(1, 30); lines > 0; --lines) {
    text += *rc::gen::elementOf(*rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, 8)) == 0 ? doubtful
                                                                                                : sound);
    text += *rc::gen::element<const char*>("\n", "\n", "\r\n", "\r");
  }
  return *rc::gen::arbitrary<bool>() ? text : text.chopped(1);
}

// All that a user could see of the reading.
std::string outcomeInBlocks(const QString& path, const ImportOptions& options, std::size_t blockBytes) {
  QStringList facts;
  facts << test::errorOf([&] {
    Listing listing = readListing({path}, options, {}, nullptr, blockBytes);
    const DatasetPtr data = share(buildDataset({&listing, 1}, options, {}));
    const ImportSummary& summary = data->summary;
    facts << QString::number(data->contentHash) << data->timeProblem << data->titles << data->preprocessing
          << data->warnings << summary.notes;
    for (const std::int64_t count : {summary.rowsRead, summary.rowsFiltered, summary.rowsWithoutId,
                                     summary.rowsSkipped, summary.valuesMissing, summary.repeatsMerged})
      facts << QString::number(count);
  });
  return facts.join('|').toStdString();
}

struct ManyRatings {
  QByteArray text = "user,item,rating,timestamp\n";
  std::map<std::pair<int, int>, std::pair<float, std::int64_t>> sumsAndFirstTimes;
};

// Enough for many blocks and groups of users, in no order and with repeats.
ManyRatings manyRatings() {
  ManyRatings ratings;
  Random random(1);
  for (int row = 0; row < 300'000; ++row) {
    const int user = 9'990'000 + random.below(random.below(20'000) + 1);
    const int item = random.below(random.below(3000) + 1);
    const int stars = random.below(5) + 1;
    const std::int64_t time = 1'000'000'000 + random.below(1'000'000);
    ratings.text += QByteArray::number(user) + ',' + QByteArray::number(item) + ',' +
                    QByteArray::number(stars) + ',' + QByteArray::number(static_cast<qint64>(time)) + '\n';
    auto& [sum, first] = ratings.sumsAndFirstTimes.try_emplace({user, item}, 0, time).first->second;
    sum += static_cast<float>(stars);
    first = std::min(first, time);
  }
  return ratings;
}

}  // namespace

class BlocksTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aBlockMayEndAfterAnyLine() {
    const QByteArray start = plainStart();
    QVERIFY(rc::check([&] {
      QByteArray text = start + anyAwkwardLines();
      if (*rc::gen::arbitrary<bool>()) text.replace(',', '\t');
      const QString path = test::savedAs("blocks.csv", text);
      const ImportOptions options = test::optionsOf(*rc::gen::element<const char*>(
          "", "accept-doubts=", "skip-bad-rows= keep-stray-quotes= accept-doubts=",
          "skip-bad-rows= keep-stray-quotes= keep=event=view missing=99 decimal=comma"));
      const std::string expected = outcomeInBlocks(path, options, kOneBlock);
      RC_ASSERT(outcomeInBlocks(path, options, 1) == expected);
      RC_ASSERT(outcomeInBlocks(path, options, *rc::gen::inRange(30, 200)) == expected);
    }));
  }

  void theFirstFaultIsToldWithItsLine() {
    const QString path =
        test::savedAs("blocks.csv", plainStart() + "u1,\"a\nb\nc\",1\nu1,2,many\nu1,3,few\nu1,\"4\n");
    for (const std::size_t bytes : {std::size_t{1}, kOneBlock})
      QVERIFY(outcomeInBlocks(path, {}, bytes).starts_with("blocks.csv, line 2305, column 3"));
  }

  void aLargeFileGivesItsPairsOnAnyNumberOfThreads() {
    const ManyRatings ratings = manyRatings();
    const DatasetPtr data = test::loadBytes(ratings.text, "merge=sum");
    QCOMPARE(data->pairs.entries(), std::ssize(ratings.sumsAndFirstTimes));
    auto expected = ratings.sumsAndFirstTimes.begin();
    for (Index user = 0; user < data->users.size(); ++user) {
      for (auto entry = data->pairs.offsets[user]; entry < data->pairs.offsets[user + 1];
           ++entry, ++expected) {
        QVERIFY(expected->first == std::pair(std::stoi(data->users.id(user)),
                                             std::stoi(data->items.id(data->pairs.indices[entry]))));
        QCOMPARE(data->pairs.values[entry], expected->second.first);
        QCOMPARE(data->times[entry], expected->second.second * 1000);
      }
    }
    const tbb::global_control oneThread(tbb::global_control::max_allowed_parallelism, 1);
    QCOMPARE(test::loadBytes(ratings.text, "merge=sum")->contentHash, data->contentHash);
  }

  void stopIsHeededAmongTheBlocks() {
    const QString path = test::savedAs("blocks.csv", manyRatings().text);
    std::stop_source stop;
    std::atomic<int> reportsAfterHalf = 0;
    const Progress progress(stop.get_token(), [&](const Progress::State& state) {
      if (state.done <= state.total / 2) return;
      ++reportsAfterHalf;
      stop.request_stop();
    });
    QVERIFY_THROWS_EXCEPTION(Stopped, loadDataset({path}, progress));
    QCOMPARE(reportsAfterHalf.load(), 1);
  }
};

ASNMF_REGISTER_TEST(BlocksTest)

}  // namespace asnmf

#include "blocks_test.moc"
