#pragma once

#include <QXmlStreamReader>

#include <string>
#include <vector>

#include "core/io/streams/byte_stream.h"

namespace asnmf {

// One XML file of a workbook, parsed as it is unpacked.
class XmlPart {
 public:
  XmlPart(const Input& workbook, const QString& member, const Progress& progress);

  // Moves to the next start tag, end tag or text. False at the end.
  bool next();
  bool opens(QLatin1String name) const { return xml_.isStartElement() && xml_.name() == name; }
  bool closes(QLatin1String name) const { return xml_.isEndElement() && xml_.name() == name; }
  // Of the current start tag, whatever its namespace.
  QString attribute(QLatin1String name) const;
  // Reads up to the end tag `name`, and gives the text of the value and text elements on the way.
  std::string textUntil(QLatin1String name);
  [[noreturn]] void fail(const QString& cause) const;

 private:
  QString label_;
  ByteStream bytes_;
  QXmlStreamReader xml_;
  std::size_t bytesInToken_ = 0;
  int depth_ = 0;
};

// What the sheets of an xlsx file share.
struct Workbook {
  struct Sheet {
    QString name;
    QString member;
    bool hidden = false;
  };
  // How a cell style shows a number, as far as that changes its meaning.
  struct Style {
    bool isDate = false;
    bool hasHours = false;         // Of the day, and not those of a duration.
    std::size_t paddedDigits = 0;  // The format 000 shows 7 as 007.
  };

  std::vector<Sheet> sheets;
  std::vector<std::string> sharedStrings;
  std::vector<Style> styles;
  bool datesFrom1904 = false;
};

Workbook readWorkbook(const Input& input, const Progress& progress);

}  // namespace asnmf
