#include "core/io/formats/image_files.h"

#include <QDir>
#include <QRegularExpression>

#include "core/io/streams/byte_stream.h"

namespace asnmf {

bool isImageName(const QString& name) {
  static const QRegularExpression suffix(R"((?i)\.(png|jpe?g|p[bgp]m|bmp|gif|tiff?|webp)$)");
  return name.contains(suffix);
}

bool isClutter(const QString& name) {
  static const QRegularExpression hidden(R"((?i)(^|/)(\.[^./]|__MACOSX/|thumbs\.db$|desktop\.ini$))");
  static const QRegularExpression note(R"((?i)(^|/)(readme|licen[cs]e)[^/]*$)");
  return name.contains(hidden) || (name.contains(note) && !isImageName(name));
}

bool holdsImages(const QString& path) try {
  constexpr int kMostFiles = 200;
  // To get past a member of a packed tar file, all of it is unpacked.
  constexpr std::int64_t kMostSkippedBytes = 10'000'000;
  // Ratings may come with posters, and a workbook with pictures.
  static const QRegularExpression table(
      R"((?i)(^|/)(ratings\.[^/]+|u\.data|[^/]+\.inter|\[Content_Types\]\.xml)$)");
  bool hasTable = !QDir(path).entryList(QDir::Files).filter(table).isEmpty();
  int images = 0;
  int others = 0;
  forEachFile(path, {}, [&](const StoredFile& file) {
    if (isClutter(file.name)) return true;
    hasTable = hasTable || file.name.contains(table);
    ++(isImageName(file.name) ? images : others);
    return images + others < kMostFiles && (images > others || file.bytes < kMostSkippedBytes);
  });
  return images > others && !hasTable;
} catch (const Error&) {
  return false;
}

}  // namespace asnmf
