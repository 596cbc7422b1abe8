#include "core/io/text_stream.h"

#include <QMimeDatabase>

#include <uchardet/uchardet.h>

#include <algorithm>
#include <cstring>

#include "core/base/text.h"
#include "core/io/import_limits.h"
#include "core/io/import_question.h"

namespace asnmf {
namespace {

constexpr std::size_t kEncodingEvidenceBytes = 512 * 1024;

bool isAscii(std::string_view bytes) {
  // Eight bytes at a time, because nearly all input passes through here and nowhere else.
  std::uint64_t seen = 0;
  for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    seen |= word;
  }
  for (const unsigned char byte : bytes) seen |= byte;
  return (seen & 0x8080808080808080ULL) == 0;
}

QString undeclaredEncoding(const std::string& bytes) {
  QStringDecoder utf8(QStringDecoder::Utf8);
  const QString text = utf8(QByteArrayView(bytes));
  if (!utf8.hasError()) return "UTF-8";
  const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  uchardet_data_end(detector.get());
  return uchardet_get_charset(detector.get());
}

// About a tenth of arbitrary bytes are control characters, which text has next to none of.
void refuseBinary(const QString& label, const std::string& bytes) {
  const auto controls =
      std::ranges::count_if(bytes, [](unsigned char c) { return c < '\t' || (c > '\r' && c < 0x1b); });
  if (controls * 25 <= std::ssize(bytes)) return;
  const QMimeType type = QMimeDatabase().mimeTypeForFileNameAndData(label, QByteArray::fromStdString(bytes));
  const bool named = !type.isDefault() && !type.inherits("text/plain");
  throw Error(QString("%1 is a binary file%2, not a table. Save the data as CSV, JSON lines or xlsx.")
                  .arg(label, named ? " (" + type.comment() + ")" : QString()));
}

}  // namespace

TextStream::TextStream(const Input& input, const QString& encoding, const Progress& progress)
    : label_(input.label()), bytes_(input, progress) {
  if (!encoding.isEmpty()) startDecoding(encoding);
}

void TextStream::startDecoding(const QString& encoding) {
  encoding_ = encoding;
  decoder_.emplace(encoding.toLatin1().constData());
  if (encoding.isEmpty() || !decoder_->isValid()) {
    throw ImportQuestion(
        QString("The encoding %1of %2 is unknown. Name it with --encoding, as in --encoding windows-1252.")
            .arg(encoding.isEmpty() ? "" : '"' + encoding + "\" ", label_));
  }
}

std::string_view TextStream::read() {
  do {
    if (ended_) return {};
    piece_ = bytes_.read();
    ended_ = piece_.empty();
    if (!std::exchange(started_, true) && !decoder_ && piece_.size() > 1) {
      const auto first = static_cast<unsigned char>(piece_[0] != 0 ? piece_[0] : piece_[1]);
      const auto declared = QStringConverter::encodingForData(piece_, QChar::isPrint(first) ? first : 0);
      if (declared) {
        startDecoding(QStringConverter::nameForEncoding(*declared));
      } else {
        refuseBinary(label_, piece_);
      }
    }
    if (!decoder_ && !isAscii(piece_)) {
      while (!ended_ && piece_.size() < kEncodingEvidenceBytes) {
        const std::string_view more = bytes_.read();
        piece_ += more;
        ended_ = more.empty();
      }
      startDecoding(undeclaredEncoding(ended_ ? piece_ + '\n' : piece_));
    }
    if (decoder_) decodePiece(ended_);
    unifyLineEnds();
  } while (piece_.empty());
  return piece_;
}

void TextStream::decodePiece(bool atEnd) {
  // A character that the file's end cuts in two shows only once something follows it.
  if (atEnd && encoding_.compare("UTF-8", Qt::CaseInsensitive) == 0) piece_ += '\n';
  const QString text = (*decoder_)(QByteArrayView(piece_));
  const QByteArray utf8 = toUtf8_(text);
  if (decoder_->hasError() || toUtf8_.hasError()) {
    const auto line = lineNumber_ + 1 + text.left(text.indexOf(QChar::ReplacementCharacter)).count('\n');
    throw ImportQuestion(QString("%1 is not valid %2 near line %3. Name its encoding with --encoding, as in "
                                 "--encoding windows-1252.")
                             .arg(label_, encoding_, QString::number(line)));
  }
  piece_.assign(utf8.constData(), utf8.size());
}

void TextStream::unifyLineEnds() {
  if (!afterCarriageReturn_ && piece_.find('\r') == std::string::npos) return;
  char* kept = piece_.data();
  bool afterReturn = afterCarriageReturn_;
  for (const char c : piece_) {
    if (c != '\n' || !afterReturn) *kept++ = c == '\r' ? '\n' : c;
    afterReturn = c == '\r';
  }
  afterCarriageReturn_ = afterReturn;
  piece_.resize(kept - piece_.data());
}

bool TextStream::nextLine(std::string_view& line) {
  longLine_.clear();
  std::size_t end = unread_.find('\n');
  while (end == std::string_view::npos) {
    longLine_ += unread_;
    if (longLine_.size() > kMaxLineBytes) refuseLongLine(label_, lineNumber_ + 1);
    unread_ = read();
    if (unread_.empty()) {
      if (longLine_.empty()) return false;
      unread_ = "\n";
    }
    end = unread_.find('\n');
  }
  line = unread_.substr(0, end);
  if (!longLine_.empty()) line = longLine_ += line;
  unread_.remove_prefix(end + 1);
  ++lineNumber_;
  if (line.size() > kMaxLineBytes) refuseLongLine(label_, lineNumber_);
  return true;
}

void refuseLongLine(const QString& label, std::int64_t line) {
  throw Error(QString("%1, line %2: the line is longer than %3, which is the limit.")
                  .arg(label, QString::number(line), formatBytes(kMaxLineBytes)));
}

}  // namespace asnmf
