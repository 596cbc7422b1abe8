#include "core/io/streams/byte_stream.h"

#include <QDir>
#include <QDirIterator>
#include <QFileInfo>

#include <archive.h>
#include <archive_entry.h>

#include <clocale>

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/io/options/import_limits.h"
#include "core/io/streams/gzip_reader.h"

namespace asnmf {
namespace {

constexpr std::size_t kBlockBytes = 128 * 1024;

// libarchive converts names to the character set of the locale, and loses those that it cannot express.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    previous_ = uselocale(utf8);
  }
  ~Utf8Locale() { uselocale(previous_); }
  Q_DISABLE_COPY_MOVE(Utf8Locale)

 private:
  locale_t previous_;
};

// Old zip files do not say how their names are encoded. Escapes keep such names apart.
QString memberName(const QByteArray& stored) {
  return QString::fromUtf8(stored.isValidUtf8() ? stored : stored.toPercentEncoding("/ "));
}

}  // namespace

QString Input::fileName() const {
  if (!parts.isEmpty()) return tableName;
  return QFileInfo(members.isEmpty() ? QDir(path).absolutePath() : members.last()).fileName();
}

QString Input::label() const {
  return members.isEmpty() ? fileName() : fileName() + " in " + QFileInfo(path).fileName();
}

Input Input::child(const QString& name) const {
  return QFileInfo(path).isDir() ? Input{QDir(path).filePath(name)}
                                 : Input{path, members + QStringList{name}};
}

// One libarchive reader, which takes its bytes from the file or from the current member of the layer outside.
struct ByteStream::Layer {
  ByteStream* stream = nullptr;
  archive* outer = nullptr;
  std::vector<char> block = std::vector<char>(kBlockBytes);
  std::unique_ptr<archive, decltype(&archive_read_free)> reader{archive_read_new(), archive_read_free};
  archive_entry* entry = nullptr;  // Null after the last.
  bool entryIsNew = true;

  std::optional<std::string_view> peeked;  // The first bytes, which were read to tell gzip.
  std::optional<GzipReader> gzip;

  std::optional<std::string_view> readPacked() {
    // An exception must not cross libarchive: fail() throws Stopped afterwards.
    if (stream->progress_.stopToken().stop_requested()) return std::nullopt;
    if (peeked) return std::exchange(peeked, std::nullopt);
    const la_ssize_t size = outer != nullptr ? archive_read_data(outer, block.data(), kBlockBytes)
                                             : stream->file_.read(block.data(), kBlockBytes);
    if (size < 0) return std::nullopt;
    return std::string_view(block.data(), static_cast<std::size_t>(size));
  }

  static la_ssize_t read(archive*, void* self, const void** start) {
    Layer& layer = *static_cast<Layer*>(self);
    const std::optional<std::string_view> bytes = layer.gzip ? layer.gzip->read() : layer.readPacked();
    if (!bytes) return ARCHIVE_FATAL;
    *start = bytes->data();
    return std::ssize(*bytes);
  }

  static la_int64_t seek(archive*, void* self, la_int64_t offset, int whence) {
    QFile& file = static_cast<Layer*>(self)->stream->file_;
    const qint64 target = offset + (whence == SEEK_END ? file.size() : whence == SEEK_CUR ? file.pos() : 0);
    return target >= 0 && file.seek(target) ? target : ARCHIVE_FATAL;
  }

  bool advance() {
    const Utf8Locale utf8;
    const int status = archive_read_next_header(reader.get(), &entry);
    if (status == ARCHIVE_EOF) entry = nullptr;
    return status == ARCHIVE_OK || status == ARCHIVE_WARN || status == ARCHIVE_EOF;
  }
};

ByteStream::ByteStream(Input input, Progress progress)
    : input_(std::move(input)), progress_(std::move(progress)), file_(input_.path), buffer_(kBlockBytes) {
  const QFileInfo info(input_.path);
  if (!info.exists()) throw Error(QString("Cannot read %1: there is no such file.").arg(input_.path));
  if (!info.isFile()) throw Error(QString("Cannot read %1: it is not a regular file.").arg(input_.path));
  protectInput(input_.path);
  if (!file_.open(QIODevice::ReadOnly | QIODevice::Unbuffered)) {
    throw Error(QString("Cannot read %1: %2.").arg(input_.path, file_.errorString()));
  }
  addLayer();
  for (const QString& wanted : std::as_const(input_.members)) {
    std::optional<QString> name = nextMember();
    while (name && *name != wanted) name = nextMember();
    if (!name) throw Error(QString("%1 holds no file called %2.").arg(info.fileName(), wanted));
    addLayer();
  }
}

ByteStream::~ByteStream() = default;

void ByteStream::addLayer() {
  archive* outer = layers_.empty() ? nullptr : layers_.back()->reader.get();
  Layer& layer = *layers_.emplace_back(std::make_unique<Layer>());
  layer.stream = this;
  layer.outer = outer;
  archive* reader = layer.reader.get();
  for (const auto support :
       {archive_read_support_filter_gzip, archive_read_support_filter_bzip2, archive_read_support_filter_xz,
        archive_read_support_format_zip, archive_read_support_format_tar, archive_read_support_format_raw,
        archive_read_support_format_empty}) {
    support(reader);
  }
  archive_read_set_callback_data(reader, &layer);
  archive_read_set_read_callback(reader, Layer::read);
  layer.peeked = layer.readPacked();
  if (!layer.peeked) fail();
  if (GzipReader::recognises(*layer.peeked)) layer.gzip.emplace([&layer] { return layer.readPacked(); });
  if (outer == nullptr && !layer.gzip) archive_read_set_seek_callback(reader, Layer::seek);
  if (archive_read_open1(reader) != ARCHIVE_OK || !layer.advance()) fail();
}

bool ByteStream::isPacked() const {
  const Layer& outermost = *layers_.front();
  return layers_.size() > 1 || outermost.gzip.has_value() ||
         archive_filter_code(outermost.reader.get(), 0) != ARCHIVE_FILTER_NONE;
}

bool ByteStream::isArchive() const {
  const int format = archive_format(layers_.back()->reader.get());
  return format != ARCHIVE_FORMAT_RAW && format != ARCHIVE_FORMAT_EMPTY;
}

std::optional<QString> ByteStream::nextMember() {
  Layer& layer = *layers_.back();
  while (layer.entry != nullptr) {
    if (!std::exchange(layer.entryIsNew, false) && !layer.advance()) fail();
    if (layer.entry == nullptr || archive_entry_filetype(layer.entry) != AE_IFREG) continue;
    checkUnpackedSize(archive_entry_size(layer.entry));
    const Utf8Locale utf8;
    const char* name = archive_entry_pathname_utf8(layer.entry);
    if (name == nullptr) name = archive_entry_pathname(layer.entry);
    return name != nullptr ? memberName(name)
                           : QString("file %1").arg(archive_file_count(layer.reader.get()));
  }
  return std::nullopt;
}

std::string_view ByteStream::read() {
  progress_.report("Reading " + input_.fileName(), file_.pos(), file_.size());
  if (layers_.back()->entry == nullptr) return {};
  const la_ssize_t size = archive_read_data(layers_.back()->reader.get(), buffer_.data(), buffer_.size());
  if (size < 0) fail();
  checkUnpackedSize(unpacked_ += size);
  return {buffer_.data(), static_cast<std::size_t>(size)};
}

void ByteStream::readToChecksum() {
  std::optional<GzipReader>& gzip = layers_.back()->gzip;
  while (gzip) {
    const std::optional<std::string_view> bytes = gzip->read();
    if (!bytes) fail();
    if (bytes->empty()) return;
    checkUnpackedSize(unpacked_ += std::ssize(*bytes));
  }
}

void ByteStream::checkUnpackedSize(std::int64_t bytes) const {
  if (bytes <= kFreelyUnpackedBytes) return;
  const std::int64_t packed = file_.size();
  const std::int64_t limit =
      std::clamp<std::int64_t>(packed * kMaxPackingRatio, kFreelyUnpackedBytes, kMaxUnpackedBytes);
  if (bytes <= std::max(limit, packed)) return;
  throw Error(QString("%1 unpacks to more than %2, the limit for an archive of its size. If you trust it, "
                      "unpack it and open the result.")
                  .arg(QFileInfo(input_.path).fileName(), formatBytes(static_cast<double>(limit))));
}

void ByteStream::fail() const {
  progress_.check();
  QString cause = file_.errorString();
  // The outermost complaint is the cause of the others.
  for (const auto& layer : layers_) {
    const char* damage = layer->gzip ? layer->gzip->damage() : nullptr;
    if (const char* text = damage != nullptr ? damage : archive_error_string(layer->reader.get())) {
      cause = QString::fromUtf8(text).trimmed();
      break;
    }
  }
  throw Error(QString("Cannot unpack %1, which may be damaged or cut short: %2.")
                  .arg(QFileInfo(input_.path).fileName(), cause));
}

std::optional<QStringList> listMembers(const Input& input, const Progress& progress) {
  if (!input.parts.isEmpty()) return std::nullopt;
  if (QFileInfo(input.path).isDir()) return QDir(input.path).entryList(QDir::Files, QDir::Name);
  ByteStream stream(input, progress);
  if (!stream.isArchive()) return std::nullopt;
  QStringList names;
  while (const auto name = stream.nextMember()) {
    names << *name;
    if (names.size() > kMaxMembers) {
      throw Error(QString("%1 holds more than %2, which is the limit.")
                      .arg(input.label(), formatCount(kMaxMembers, "file")));
    }
  }
  stream.readToChecksum();
  return names;
}

void forEachFile(const QString& path, const Progress& progress, const FileVisitor& visit) {
  if (QFileInfo(path).isDir()) {
    const QDir folder(QDir(path).absolutePath());
    QDirIterator entry(folder.path(), QDir::Files,
                       QDirIterator::Subdirectories | QDirIterator::FollowSymlinks);
    const auto read = [&] {
      progress.report("Reading " + folder.dirName());
      protectInput(entry.filePath());
      return readWholeFile(entry.filePath());
    };
    while (entry.hasNext()) {
      progress.check();
      const QFileInfo file = entry.nextFileInfo();
      if (!visit({folder.relativeFilePath(file.filePath()), file.size(), read})) break;
    }
    return;
  }
  ByteStream stream({path}, progress);
  const auto read = [&] {
    QByteArray content;
    for (std::string_view piece; !(piece = stream.read()).empty();)
      content.append(piece.data(), std::ssize(piece));
    return content;
  };
  if (!stream.isArchive()) {
    visit({QFileInfo(path).fileName(), stream.file_.size(), read});
    return;
  }
  while (const auto name = stream.nextMember()) {
    if (!visit({QDir::cleanPath(*name), archive_entry_size(stream.layers_.back()->entry), read})) return;
  }
  stream.readToChecksum();
}

}  // namespace asnmf
