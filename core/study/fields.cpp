#include "core/study/fields.h"

#include <QJsonDocument>

#include <xxhash.h>

#include <bit>
#include <cmath>

#include "core/base/random.h"

namespace asnmf {
namespace {

QJsonValue expectJson(const QJsonValue& saved, const QString& name, bool fits, const char* expected) {
  if (!fits) throw Error(QString("\"%1\" is missing or is not %2.").arg(name, expected));
  return saved;
}

}  // namespace

void Fields::group(const char* name, bool isSet, const std::function<void(Fields&)>& list) {
  if (!(isReading_ ? object_.contains(name) : isSet)) return;
  Fields members = isReading_ ? Fields(objectIn(object_.value(name), name)) : Fields();
  list(members);
  if (!isReading_) object_.insert(name, members.object_);
}

std::uint64_t digest(const QJsonValue& value) {
  std::uint64_t hash = 0;
  if (value.isObject()) {
    const QJsonObject object = value.toObject();
    for (auto member = object.begin(); member != object.end(); ++member)
      hash += keyOf(digest(member.key()), digest(member.value()));
  } else if (value.isArray()) {
    const QJsonArray list = value.toArray();
    for (const QJsonValue element : list) hash = keyOf(hash, digest(element));
  } else if (value.isString()) {
    const QByteArray text = value.toString().toUtf8();
    hash = XXH3_64bits(text.data(), text.size());
  } else if (value.isDouble()) {
    // JSON has no −0, and writes what is not finite as null.
    if (!std::isfinite(value.toDouble())) return digest(QJsonValue());
    hash = std::bit_cast<std::uint64_t>(value.toDouble() + 0.0);
  } else {
    hash = value.toBool() ? 1 : 0;
  }
  return keyOf(value.type(), hash);
}

QJsonArray listIn(const QJsonValue& saved, const QString& name) {
  return expectJson(saved, name, saved.isArray(), "a list").toArray();
}

QJsonObject objectIn(const QJsonValue& saved, const QString& name) {
  return expectJson(saved, name, saved.isObject(), "an object").toObject();
}

std::vector<QJsonObject> objectsIn(const QJsonValue& saved, const QString& name) {
  const QJsonArray list = listIn(saved, name);
  std::vector<QJsonObject> objects;
  for (const QJsonValue element : list) objects.push_back(objectIn(element, name));
  return objects;
}

QJsonValue compressedJson(const QJsonArray& list) {
  return toJson(qCompress(QJsonDocument(list).toJson(QJsonDocument::Compact), 1));
}

QJsonValue uncompressedJson(const QJsonValue& saved) {
  if (!saved.isString()) return saved;
  const QJsonDocument content = QJsonDocument::fromJson(qUncompress(fromJson<QByteArray>(saved, {})));
  return content.isObject() ? QJsonValue(content.object()) : QJsonValue(content.array());
}

namespace saved_as {

QJsonValue written(const QByteArray& bytes) {
  return QString(bytes.toBase64());
}

void read(const QJsonValue& saved, const QString& name, QByteArray& bytes) {
  bytes = QByteArray::fromBase64(fromJson<QString>(saved, name).toLatin1());
}

// JSON numbers cannot hold 64 bits.
QJsonValue written(std::uint64_t hash) {
  return QString::number(hash, 16);
}

void read(const QJsonValue& saved, const QString& name, std::uint64_t& hash) {
  hash = fromJson<QString>(saved, name).toULongLong(nullptr, 16);
}

// A study has tens of thousands of these.
QJsonValue written(const SubsetScore& score) {
  QJsonArray saved{score.value, score.usersScored};
  if (score.standardError) saved.append(*score.standardError);
  return saved;
}

void read(const QJsonValue& saved, const QString& name, SubsetScore& score) {
  score = {fromJson<double>(saved[0], name), fromJson<int>(saved[1], name),
           fromJson<std::optional<double>>(saved[2], name)};
}

QJsonValue written(const QVariant& setting) {
  return QJsonValue::fromVariant(setting);
}

// JSON does not tell 30 from 30.0, and a setting's number is always a double.
void read(const QJsonValue& saved, const QString& name, QVariant& setting) {
  setting = saved.isString() ? QVariant(saved.toString()) : QVariant(fromJson<double>(saved, name));
}

void read(const QJsonValue& saved, const QString& name, QString& text) {
  text = expectJson(saved, name, saved.isString(), "text").toString();
}

void read(const QJsonValue& saved, const QString& name, bool& flag) {
  flag = expectJson(saved, name, saved.isBool(), "true or false").toBool();
}

void read(const QJsonValue& saved, const QString& name, int& number) {
  // toInt returns its argument for anything but a whole number within range.
  number = expectJson(saved, name, saved.toInt(0) == saved.toInt(1), "a whole number").toInt();
}

void read(const QJsonValue& saved, const QString& name, std::int64_t& count) {
  count = expectJson(saved, name, saved.toInteger(-1) >= 0, "a count").toInteger();
}

void read(const QJsonValue& saved, const QString& name, double& number) {
  number = expectJson(saved, name, saved.isDouble() || saved.isNull(), "a number").toDouble(NAN);
}

}  // namespace saved_as
}  // namespace asnmf
