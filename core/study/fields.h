#pragma once

#include <QJsonArray>
#include <QJsonObject>

#include <concepts>
#include <functional>

#include "core/study/names.h"

namespace asnmf {

// A struct is saved and read by one function, which lists its members:
//
//     void fields(Fields& saved, Range& range) {
//       saved("low", range.low);
//       saved("high", range.high);
//     }
template <class T>
QJsonValue toJson(const T& value);
// Throws Error, naming the member that is missing or mistyped.
template <class T>
T fromJson(const QJsonValue& saved, const QString& name);

class Fields {
 public:
  // To write.
  Fields() = default;
  // To read.
  explicit Fields(QJsonObject saved) : object_(std::move(saved)), isReading_(true) {}

  bool isReading() const { return isReading_; }
  QJsonObject& object() { return object_; }

  template <class T>
  void operator()(const char* name, T& member) {
    if (isReading_) {
      member = fromJson<T>(object_.value(name), name);
    } else {
      object_.insert(name, toJson(member));
    }
  }

  // A member that is left out while it is `usual`. One that is added this way changes no older file or key.
  template <class T>
  void optional(const char* name, T& member, const T& usual = {}) {
    if (isReading_) {
      member = object_.contains(name) ? fromJson<T>(object_.value(name), name) : usual;
    } else if (const QJsonValue value = toJson(member); value != toJson(usual)) {
      object_.insert(name, value);
    }
  }

  // Members in an object of their own, which is written if `isSet` and read if it is there.
  void group(const char* name, bool isSet, const std::function<void(Fields&)>& list);

 private:
  QJsonObject object_;
  bool isReading_ = false;
};

// A hash that depends on the names and values alone, however a program orders or prints them.
std::uint64_t digest(const QJsonValue& value);

// These throw Error for a value of another type.
QJsonArray listIn(const QJsonValue& saved, const QString& name);
QJsonObject objectIn(const QJsonValue& saved, const QString& name);
std::vector<QJsonObject> objectsIn(const QJsonValue& saved, const QString& name);

// Text in Base64 of zlib, which has a checksum of its own. What is no text comes back as it is.
QJsonValue compressedJson(const QJsonArray& list);
QJsonValue uncompressedJson(const QJsonValue& saved);

namespace saved_as {

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;
template <class T>
concept Pairs = requires {
  typename T::mapped_type;
};
// A map by text or by enumerator is an object. Any other is a list of its keys' and values' members together.
template <class T>
concept Object = Pairs<T> &&
    (std::same_as<typename T::key_type, QString> || std::is_enum_v<typename T::key_type>);
template <class T>
concept List = requires(T list) {
  list.push_back(list.front());
};

// These have a form of their own.
QJsonValue written(const QByteArray& bytes);
QJsonValue written(std::uint64_t hash);
QJsonValue written(const SubsetScore& score);
QJsonValue written(const QVariant& setting);
void read(const QJsonValue& saved, const QString& name, QByteArray& bytes);
void read(const QJsonValue& saved, const QString& name, std::uint64_t& hash);
void read(const QJsonValue& saved, const QString& name, SubsetScore& score);
void read(const QJsonValue& saved, const QString& name, QVariant& setting);
void read(const QJsonValue& saved, const QString& name, QString& text);
void read(const QJsonValue& saved, const QString& name, bool& flag);
void read(const QJsonValue& saved, const QString& name, int& number);
void read(const QJsonValue& saved, const QString& name, std::int64_t& count);
void read(const QJsonValue& saved, const QString& name, double& number);

template <class T, class... Types>
concept OneOf = (std::same_as<T, Types> || ...);
template <class T>
concept Special = OneOf<T, QByteArray, std::uint64_t, SubsetScore, QVariant>;
template <class T>
concept Plain = OneOf<T, QString, bool, int, std::int64_t, double>;

}  // namespace saved_as

template <class T>
QJsonValue toJson(const T& value) {
  const auto membersOf = []<class... Parts>(const Parts&... parts) {
    Fields saved;
    // Writing changes no member.
    (fields(saved, const_cast<Parts&>(parts)), ...);
    return saved.object();
  };
  if constexpr (saved_as::Special<T>) {
    return saved_as::written(value);
  } else if constexpr (std::same_as<T, std::int64_t>) {
    return static_cast<qint64>(value);
  } else if constexpr (saved_as::Plain<T>) {
    return value;
  } else if constexpr (std::is_enum_v<T>) {
    return nameOf(value);
  } else if constexpr (saved_as::Optional<T>) {
    return value ? QJsonValue(toJson(*value)) : QJsonValue();
  } else if constexpr (requires { value.toStdMap(); }) {
    return toJson(value.toStdMap());
  } else if constexpr (saved_as::Object<T>) {
    QJsonObject object;
    for (const auto& [key, element] : value) object.insert(toJson(key).toString(), toJson(element));
    return object;
  } else if constexpr (saved_as::Pairs<T> || saved_as::List<T>) {
    QJsonArray list;
    for (const auto& element : value) {
      if constexpr (saved_as::Pairs<T>) {
        list.append(membersOf(element.first, element.second));
      } else {
        list.append(toJson(element));
      }
    }
    return list;
  } else {
    return membersOf(value);
  }
}

template <class T>
T fromJson(const QJsonValue& saved, const QString& name) {
  T value{};
  if constexpr (saved_as::Special<T> || saved_as::Plain<T>) {
    saved_as::read(saved, name, value);
  } else if constexpr (std::is_enum_v<T>) {
    value = parseName<T>(fromJson<QString>(saved, name), name);
  } else if constexpr (saved_as::Optional<T>) {
    if (!saved.isNull() && !saved.isUndefined()) value = fromJson<typename T::value_type>(saved, name);
  } else if constexpr (saved_as::Object<T>) {
    const QJsonObject object = objectIn(saved, name);
    for (const QString& key : object.keys())
      value[fromJson<typename T::key_type>(key, name)] = fromJson<typename T::mapped_type>(object[key], key);
  } else if constexpr (saved_as::Pairs<T> || saved_as::List<T>) {
    const QJsonArray list = listIn(saved, name);
    for (const QJsonValue element : list) {
      if constexpr (saved_as::Pairs<T>) {
        value[fromJson<typename T::key_type>(element, name)] =
            fromJson<typename T::mapped_type>(element, name);
      } else {
        value.push_back(fromJson<typename T::value_type>(element, name));
      }
    }
  } else {
    Fields members(objectIn(saved, name));
    fields(members, value);
  }
  return value;
}

// What a key is made of.
void fields(Fields& saved, Measure& measure);
void fields(Fields& saved, Range& range);
void fields(Fields& saved, Tuning& tuning);
void fields(Fields& saved, FitRequest& request);
void fields(Fields& saved, CellRequest& request);
void fields(Fields& saved, RankRange& ranks);
void fields(Fields& saved, PartsRequest& request);

}  // namespace asnmf
