#pragma once

#include <QJsonArray>
#include <QJsonObject>

#include <optional>
#include <vector>

namespace asnmf::json {

// Strict readers for saved files: a missing or mistyped field throws Error, naming it, where Qt would give 0.
QJsonObject object(const QJsonValue& value, const QString& name);
QJsonObject object(const QJsonObject& parent, const QString& name);
QJsonArray array(const QJsonObject& parent, const QString& name);
QString text(const QJsonObject& parent, const QString& name);
double number(const QJsonObject& parent, const QString& name);
std::optional<double> numberOrNull(const QJsonObject& parent, const QString& name);
int integer(const QJsonObject& parent, const QString& name);
std::int64_t count(const QJsonObject& parent, const QString& name);
bool flag(const QJsonObject& parent, const QString& name);
std::vector<int> integers(const QJsonObject& parent, const QString& name);
QStringList texts(const QJsonObject& parent, const QString& name);

// The list `name`, each of whose objects is converted by `read`.
template <class Read>
auto list(const QJsonObject& parent, const QString& name, Read read) {
  std::vector<std::remove_cvref_t<decltype(read(parent))>> result;
  const QJsonArray elements = array(parent, name);
  for (const QJsonValue element : elements) result.push_back(read(object(element, name)));
  return result;
}

template <class Range, class Write>
QJsonArray arrayOf(const Range& elements, Write write) {
  QJsonArray result;
  for (const auto& element : elements) result.append(write(element));
  return result;
}

QJsonArray arrayOf(const std::vector<int>& values);
QJsonValue orNull(std::optional<double> value);

}  // namespace asnmf::json
