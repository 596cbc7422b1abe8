#include <QJsonDocument>
#include <QStringEncoder>

#include <rapidcheck.h>

#include <map>

#include "core/report/data/dataset_summary.h"
#include "tests/support/archives.h"
#include "tests/support/reading.h"

namespace asnmf {
namespace {

struct Rating {
  QString user;
  QString item;
  double value;
};

// Ids that need quoting, decoding or keeping apart.
QString anyId() {
  static const std::vector<QString> pieces{"7", "0",  "a",  "é", "ß", "語", "😀",  ",",
                                           ";", "\"", "\t", "|", " ", "\n", "%1", "'"};
  QString id = *rc::gen::element(0, 1) == 0 ? "0" : "x";
  for (int count = *rc::gen::inRange(0, 4); count > 0; --count) id += *rc::gen::elementOf(pieces);
  return id + '1';
}

// A random -1 may lie apart from the other values, and is then asked about.
const QString kEveryValueCounts = "missing=none";

std::vector<Rating> anyRatings() {
  std::vector<Rating> ratings(*rc::gen::inRange(1, 40));
  for (Rating& rating : ratings) rating = {anyId(), anyId(), *rc::gen::inRange(-4, 11) / 2.0};
  return ratings;
}

QString asDelimited(const std::vector<Rating>& ratings) {
  const QChar separator = *rc::gen::element(',', ';', '\t', '|');
  const QString end = *rc::gen::element<const char*>("\n", "\r\n", "\r", "\n\n");
  const bool decimalComma = separator == ';' && *rc::gen::arbitrary<bool>();
  const int turn = *rc::gen::inRange(0, 3);
  const auto line = [&](QStringList cells) {
    for (QString& cell : cells) {
      if (cell.contains(separator) || cell.contains('"') || cell.contains('\n'))
        cell = '"' + cell.replace("\"", "\"\"") + '"';
    }
    std::rotate(cells.begin(), cells.begin() + turn, cells.end());
    return cells.join(separator) + end;
  };
  QString text = line({"User ID", "item", "RATING"});
  for (const Rating& rating : ratings)
    text += line(
        {rating.user, rating.item, QString::number(rating.value).replace('.', decimalComma ? ',' : '.')});
  return text;
}

QString asJsonLines(const std::vector<Rating>& ratings) {
  QString text;
  for (const Rating& rating : ratings) {
    const QJsonObject record{{"user", rating.user}, {"item", rating.item}, {"rating", rating.value}};
    text += QJsonDocument(record).toJson(QJsonDocument::Compact) + '\n';
  }
  return text;
}

QByteArray anySaving(const std::vector<Rating>& ratings) {
  const QString text = *rc::gen::element(true, true, false) ? asDelimited(ratings) : asJsonLines(ratings);
  QStringEncoder encode(
      *rc::gen::element(QStringEncoder::Utf8, QStringEncoder::Utf16LE, QStringEncoder::Utf16BE),
      *rc::gen::element(QStringEncoder::Flag::Default, QStringEncoder::Flag::WriteBom));
  const QByteArray bytes = encode(text);
  const int packing = *rc::gen::inRange(0, 4);
  return packing == 2 ? test::gzipped(bytes) : packing == 3 ? test::zipped({{"data", bytes}}) : bytes;
}

}  // namespace

class PropertiesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void anySavingGivesBackItsRatings() {
    QVERIFY(rc::check([] {
      const std::vector<Rating> ratings = anyRatings();
      std::map<std::pair<std::string, std::string>, std::pair<double, int>> sums;
      for (const Rating& rating : ratings) {
        auto& [sum, count] = sums[{rating.user.toStdString(), rating.item.toStdString()}];
        sum += rating.value;
        ++count;
      }
      const DatasetPtr data = test::loadBytes(anySaving(ratings), kEveryValueCounts);
      RC_ASSERT(data->pairs.entries() == std::ssize(sums));
      RC_ASSERT(data->summary.repeatsMerged == std::ssize(ratings) - std::ssize(sums));
      for (Index user = 0; user < data->users.size(); ++user) {
        for (auto entry = data->pairs.offsets[user]; entry < data->pairs.offsets[user + 1]; ++entry) {
          const auto [sum, count] =
              sums.at({data->users.id(user), data->items.id(data->pairs.indices[entry])});
          RC_ASSERT(data->pairs.values[entry] == static_cast<float>(sum / count));
        }
      }
    }));
  }

  void formatAndLineOrderChangeNoBit() {
    QVERIFY(rc::check([] {
      std::vector<Rating> ratings = anyRatings();
      const std::uint64_t hash = test::loadBytes(anySaving(ratings), kEveryValueCounts)->contentHash;
      for (int last = static_cast<int>(ratings.size()); last > 1; --last)
        std::swap(ratings[last - 1], ratings[*rc::gen::inRange(0, last)]);
      RC_ASSERT(test::loadBytes(anySaving(ratings), kEveryValueCounts)->contentHash == hash);
    }));
  }

  void aDamagedFileIsRefusedOrAccountedFor() {
    const QFileInfoList files = QDir(test::fixture("formats")).entryInfoList(QDir::Files);
    QVERIFY(rc::check([&] {
      QByteArray bytes = test::readFile(files[*rc::gen::inRange<qsizetype>(0, files.size())].filePath());
      for (int edits = *rc::gen::inRange(1, 6); edits > 0; --edits) {
        const auto place = *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<qsizetype>(0, bytes.size()));
        bytes.replace(place, *rc::gen::inRange(0, 3), QByteArray(1, *rc::gen::arbitrary<char>()));
      }
      DatasetPtr data;
      if (!test::errorOf([&] { data = test::loadBytes(bytes); }).isEmpty()) return;
      RC_ASSERT(data->summary.rowsRead ==
                data->pairs.entries() + data->summary.repeatsMerged + data->summary.rowsWithoutId);
      RC_ASSERT(datasetFigures(*data).size() == std::size_t{3});
    }));
  }
};

ASNMF_REGISTER_TEST(PropertiesTest)

}  // namespace asnmf

#include "properties_test.moc"
