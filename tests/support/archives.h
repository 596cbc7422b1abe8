#pragma once

#include <QByteArray>
#include <QList>

#include <archive.h>
#include <archive_entry.h>

#include <utility>

namespace asnmf::test {

using Members = QList<std::pair<QByteArray, QByteArray>>;  // Each a name and its content.

inline QByteArray packed(const Members& members, int format, int filter) {
  QByteArray bytes;
  archive* writer = archive_write_new();
  archive_write_set_format(writer, format);
  archive_write_add_filter(writer, filter);
  archive_write_set_bytes_in_last_block(writer, 1);
  const auto append = [](archive*, void* target, const void* data, std::size_t size) -> la_ssize_t {
    static_cast<QByteArray*>(target)->append(static_cast<const char*>(data), static_cast<qsizetype>(size));
    return static_cast<la_ssize_t>(size);
  };
  archive_write_open(writer, &bytes, nullptr, append, nullptr);
  for (const auto& [name, content] : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.constData());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, content.size());
    archive_write_header(writer, entry);
    archive_write_data(writer, content.constData(), content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes;
}

inline QByteArray zipped(const Members& members) {
  return packed(members, ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE);
}

inline QByteArray gzipped(const QByteArray& content) {
  return packed({{"data", content}}, ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_GZIP);
}

// A workbook of sheets given as XML. Its shared strings are User and Item; style 1 is a date, 2 is 000, and 3
// a time of day.
inline QByteArray workbookOf(const Members& sheets) {
  Members members{{"xl/strings.xml", "<sst><si><t>User</t></si><si><t>Item</t></si></sst>"},
                  {"xl/styles.xml",
                   "<styleSheet><numFmt numFmtId='164' formatCode='000'/><cellXfs><xf numFmtId='0'/>"
                   "<xf numFmtId='22'/><xf numFmtId='164'/><xf numFmtId='21'/></cellXfs></styleSheet>"}};
  QByteArray book;
  QByteArray links =
      "<Relationship Type='/sharedStrings' Target='strings.xml'/>"
      "<Relationship Type='/styles' Target='styles.xml'/>";
  for (const auto& [name, xml] : sheets) {
    book += "<sheet name='" + name + "' id='" + name + "'/>";
    links += "<Relationship Type='/worksheet' Id='" + name + "' Target='" + name + ".xml'/>";
    members.append({"xl/" + name + ".xml", xml});
  }
  members.append({"xl/workbook.xml", "<workbook>" + book + "</workbook>"});
  members.append({"xl/_rels/workbook.xml.rels", "<Relationships>" + links + "</Relationships>"});
  return zipped(members);
}

}  // namespace asnmf::test
