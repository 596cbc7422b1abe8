#pragma once

#include <QString>
#include <QStringList>

#include <cstdint>

namespace asnmf {

// Numbers for people to read, the same in every locale.
QString formatCount(std::int64_t count);                       // 1,000,209
QString formatCount(std::int64_t count, const QString& noun);  // 1 user, 943 users
QString formatNumber(double value, int digits = 3);            // 0.0512, 21.6, 27,154, 2.75×10⁶
QString formatPowerOfTen(int exponent);                        // 10⁻⁶
QString formatBytes(double bytes);                             // 1.5 GB

double roundToDigits(double value, int digits);

// The shortest text that reads back as the same double, for files.
QString formatExact(double value);

QString joinWithAnd(const QStringList& words);  // a, b and c
QString joinWithOr(const QStringList& words);   // a, b or c
QString capitalised(const QString& text);

}  // namespace asnmf
