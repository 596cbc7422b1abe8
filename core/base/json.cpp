#include "core/base/json.h"

#include "core/base/error.h"

namespace asnmf::json {
namespace {

QJsonValue typed(const QJsonValue& value, const QString& name, bool fits, const char* expected) {
  if (!fits) throw Error(QString("\"%1\" is missing or is not %2.").arg(name, expected));
  return value;
}

int wholeNumber(const QJsonValue& value, const QString& name) {
  // toInt returns its argument for anything but a whole number within range.
  return typed(value, name, value.toInt(0) == value.toInt(1), "a whole number").toInt();
}

}  // namespace

QJsonObject object(const QJsonValue& value, const QString& name) {
  return typed(value, name, value.isObject(), "an object").toObject();
}

QJsonObject object(const QJsonObject& parent, const QString& name) {
  return object(parent[name], name);
}

QJsonArray array(const QJsonObject& parent, const QString& name) {
  return typed(parent[name], name, parent[name].isArray(), "a list").toArray();
}

QString text(const QJsonObject& parent, const QString& name) {
  return typed(parent[name], name, parent[name].isString(), "text").toString();
}

double number(const QJsonObject& parent, const QString& name) {
  return typed(parent[name], name, parent[name].isDouble(), "a number").toDouble();
}

std::optional<double> numberOrNull(const QJsonObject& parent, const QString& name) {
  if (parent[name].isNull()) return std::nullopt;
  return number(parent, name);
}

int integer(const QJsonObject& parent, const QString& name) {
  return wholeNumber(parent[name], name);
}

std::int64_t count(const QJsonObject& parent, const QString& name) {
  return typed(parent[name], name, parent[name].toInteger(-1) >= 0, "a count").toInteger();
}

bool flag(const QJsonObject& parent, const QString& name) {
  return typed(parent[name], name, parent[name].isBool(), "true or false").toBool();
}

std::vector<int> integers(const QJsonObject& parent, const QString& name) {
  std::vector<int> result;
  const QJsonArray elements = array(parent, name);
  for (const QJsonValue element : elements) result.push_back(wholeNumber(element, name));
  return result;
}

QStringList texts(const QJsonObject& parent, const QString& name) {
  QStringList result;
  const QJsonArray elements = array(parent, name);
  for (const QJsonValue element : elements)
    result.append(typed(element, name, element.isString(), "text").toString());
  return result;
}

QJsonArray arrayOf(const std::vector<int>& values) {
  return arrayOf(values, [](int value) { return value; });
}

QJsonValue orNull(std::optional<double> value) {
  return value ? QJsonValue(*value) : QJsonValue();
}

}  // namespace asnmf::json
