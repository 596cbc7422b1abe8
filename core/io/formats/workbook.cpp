#include "core/io/formats/workbook.h"

#include <QDir>
#include <QHash>
#include <QRegularExpression>
#include <QUrl>

#include "core/base/text.h"
#include "core/io/options/import_limits.h"

namespace asnmf {
namespace {

using namespace Qt::Literals::StringLiterals;

constexpr int kDeepestElement = 100;

Workbook::Style styleOf(int format, QString code) {
  // Literal text, colours and escaped characters may hold any letter.
  static const QRegularExpression literal(R"("[^"]*"|\[[^\]]*\]|[\\_*].)");
  static const QRegularExpression datePart("[dy]", QRegularExpression::CaseInsensitiveOption);
  const bool isDuration = code.contains("[h", Qt::CaseInsensitive);
  code.remove(literal);
  // ECMA-376 gives these numbers to its built-in dates, the East Asian ones included.
  const bool builtIn = (format >= 14 && format <= 17) || format == 22 || (format >= 27 && format <= 31) ||
                       format == 36 || (format >= 50 && format <= 58);
  const bool padded = code.count('0') == code.size() && code.size() < 40;
  const bool builtInClock = (format >= 18 && format <= 21) || (format >= 32 && format <= 35);
  const bool hasHours = builtInClock || (!isDuration && code.contains('h', Qt::CaseInsensitive));
  return {builtIn || code.contains(datePart), hasHours, padded ? static_cast<std::size_t>(code.size()) : 0};
}

std::vector<Workbook::Style> readStyles(XmlPart xml) {
  QHash<int, QString> codes;
  std::vector<Workbook::Style> styles;
  for (bool inCellStyles = false; xml.next();) {
    inCellStyles = (inCellStyles || xml.opens("cellXfs"_L1)) && !xml.closes("cellXfs"_L1);
    if (styles.empty() && xml.opens("numFmt"_L1))
      codes[xml.attribute("numFmtId"_L1).toInt()] = xml.attribute("formatCode"_L1);
    if (inCellStyles && xml.opens("xf"_L1)) {
      const int format = xml.attribute("numFmtId"_L1).toInt();
      styles.push_back(styleOf(format, codes.value(format)));
    }
  }
  return styles;
}

}  // namespace

XmlPart::XmlPart(const Input& workbook, const QString& member, const Progress& progress)
    : label_(workbook.label()), bytes_(workbook.child(member), progress) {}

bool XmlPart::next() {
  while (xml_.readNext() == QXmlStreamReader::Invalid) {
    const bool wantsMore = xml_.error() == QXmlStreamReader::PrematureEndOfDocumentError;
    const std::string_view more = wantsMore ? bytes_.read() : std::string_view();
    if (more.empty()) fail(xml_.errorString());
    if ((bytesInToken_ += more.size()) > kMaxLineBytes) break;
    xml_.addData(QByteArray(more.data(), std::ssize(more)));
  }
  if (xml_.isStartElement()) bytesInToken_ = 0;
  if (bytesInToken_ > kMaxLineBytes) {
    throw Error(QString("The workbook %1 has a cell of more than %2, which is the limit.")
                    .arg(label_, formatBytes(kMaxLineBytes)));
  }
  // No spreadsheet writes one, and its entities could expand without bound.
  if (xml_.isDTD()) fail("it declares a document type.");
  depth_ += xml_.isStartElement() ? 1 : xml_.isEndElement() ? -1 : 0;
  if (depth_ > kDeepestElement) fail("it is nested too deeply.");
  if (!xml_.isEndDocument() && (depth_ > 0 || !xml_.isEndElement())) return true;
  // The checksum is compared at the last byte.
  while (!bytes_.read().empty()) {
  }
  return false;
}

void XmlPart::fail(const QString& cause) const {
  throw Error(QString("The workbook %1 is damaged: %2").arg(label_, cause));
}

QString XmlPart::attribute(QLatin1String name) const {
  const QXmlStreamAttributes attributes = xml_.attributes();
  for (const QXmlStreamAttribute& attribute : attributes) {
    if (attribute.name() == name) return attribute.value().toString();
  }
  return {};
}

std::string XmlPart::textUntil(QLatin1String name) {
  QString text;
  bool wanted = false;
  bool phonetic = false;  // A reading aid for Japanese, which is no part of the text.
  while (next() && !closes(name)) {
    if (xml_.isCharacters()) {
      if (wanted && !phonetic) text += xml_.text();
    } else {
      wanted = opens("v"_L1) || opens("t"_L1);
      phonetic = opens("rPh"_L1) || (phonetic && !closes("rPh"_L1));
    }
  }
  // A control character is stored as _x000D_, and so is the underscore of text that looks like that.
  static const QRegularExpression escape("_x([0-9A-Fa-f]{4})_");
  if (!text.contains("_x"_L1)) return text.toStdString();
  QString plain;
  qsizetype copied = 0;
  for (const QRegularExpressionMatch& match : escape.globalMatch(text)) {
    plain +=
        text.mid(copied, match.capturedStart() - copied) + QChar(match.captured(1).toUShort(nullptr, 16));
    copied = match.capturedEnd();
  }
  return (plain + text.mid(copied)).toStdString();
}

Workbook readWorkbook(const Input& input, const Progress& progress) {
  // The names of parts are URIs, in which case makes no difference.
  const QStringList stored = listMembers(input, progress).value_or(QStringList());
  const auto part = [&](const QString& name) {
    const auto plain = [](const QString& uri) { return QUrl::fromPercentEncoding(uri.toUtf8()).toLower(); };
    const auto found = std::ranges::find(stored, plain(name), plain);
    return found != stored.end() ? *found : name;
  };
  Workbook book;
  QHash<QString, QString> sheetMembers;
  QHash<QString, QString> membersByType;
  for (XmlPart xml(input, part("xl/_rels/workbook.xml.rels"), progress); xml.next();) {
    if (!xml.opens("Relationship"_L1)) continue;
    const QString member = part(QDir::cleanPath(QDir("/xl").filePath(xml.attribute("Target"_L1))).mid(1));
    const QString type = xml.attribute("Type"_L1).section('/', -1);
    membersByType[type] = member;
    if (type == "worksheet") sheetMembers[xml.attribute("Id"_L1)] = member;
  }
  for (XmlPart xml(input, part("xl/workbook.xml"), progress); xml.next();) {
    if (xml.opens("workbookPr"_L1))
      book.datesFrom1904 = QStringList{"1", "true"}.contains(xml.attribute("date1904"_L1));
    if (xml.opens("sheet"_L1) && sheetMembers.contains(xml.attribute("id"_L1))) {
      book.sheets.push_back({xml.attribute("name"_L1), sheetMembers[xml.attribute("id"_L1)],
                             xml.attribute("state"_L1).endsWith("hidden", Qt::CaseInsensitive)});
    }
  }
  if (membersByType.contains("styles"))
    book.styles = readStyles(XmlPart(input, membersByType["styles"], progress));
  if (membersByType.contains("sharedStrings")) {
    for (XmlPart xml(input, membersByType["sharedStrings"], progress); xml.next();) {
      if (xml.opens("si"_L1)) book.sharedStrings.push_back(xml.textUntil("si"_L1));
    }
  }
  return book;
}

}  // namespace asnmf
