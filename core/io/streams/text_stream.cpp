#include "core/io/streams/text_stream.h"

#include <QMimeDatabase>
#include <QStringDecoder>

#include <uchardet/uchardet.h>

#include <algorithm>
#include <cstring>

#include "core/base/byte_search.h"
#include "core/base/text.h"
#include "core/io/fields/fields.h"
#include "core/io/options/import_limits.h"
#include "core/io/options/import_question.h"

namespace asnmf {
namespace {

constexpr std::size_t kEncodingEvidenceBytes = 512 * 1024;

// uchardet is asked only about what is not UTF-8, which it takes for Latin-1 when accents are few.
QString undeclaredEncoding(const std::string& bytes) {
  QStringDecoder utf8(QStringDecoder::Utf8);
  const QString text = utf8(QByteArrayView(bytes));
  if (!utf8.hasError()) return "UTF-8";
  const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  uchardet_data_end(detector.get());
  return uchardet_get_charset(detector.get());
}

// About a tenth of arbitrary bytes are control characters, which text has next to none of. Hive separates
// fields with 1.
void refuseBinary(const QString& label, const std::string& bytes) {
  const auto controls = std::ranges::count_if(
      bytes, [](unsigned char c) { return (c < '\t' && c != 1) || (c > '\r' && c < 0x1b); });
  constexpr int kBytesPerControlInText = 25;
  if (controls * kBytesPerControlInText <= std::ssize(bytes)) return;
  const QMimeType type = QMimeDatabase().mimeTypeForFileNameAndData(label, QByteArray::fromStdString(bytes));
  const bool named = !type.isDefault() && !type.inherits("text/plain");
  throw Error(QString("%1 is a binary file%2, not a table. Save the data as CSV, JSON lines or xlsx.")
                  .arg(label, named ? " (" + type.comment() + ")" : QString()));
}

}  // namespace

TextStream::TextStream(const Input& input, const ImportOptions& options, const Progress& progress)
    : label_(input.label()),
      bytes_(input, progress),
      doubtsGuess_(options.encoding.isEmpty() && !options.acceptDoubts) {
  if (!options.encoding.isEmpty()) startDecoding(options.encoding);
}

void TextStream::startDecoding(const QString& encoding) {
  encoding_ = encoding;
  if (decoder_.emplace(encoding).isKnown()) return;
  askForEncoding(QString("The encoding %1of %2 is unknown.")
                     .arg(encoding.isEmpty() ? "" : '"' + encoding + "\" ", label_));
}

// Offers each common encoding that explains the bytes, beside what it makes of them.
void TextStream::askForEncoding(const QString& cause) const {
  Question question{cause};
  for (const ImportOption::Choice& choice : importOption("encoding").choices) {
    std::string text;
    if (choice.name.startsWith("UTF") || !Decoder(choice.name).decode(piece_, false, text)) continue;
    const auto first = std::ranges::find_if(text, [](unsigned char c) { return c >= 0x80; });
    if (first == text.end()) continue;
    const auto position = static_cast<std::size_t>(first - text.begin());
    const std::size_t start = text.find_last_of(",;\t\r\n\" ", position) + 1;
    const std::string word = text.substr(start, text.find_first_of(",;\t\r\n\"", position) - start);
    question.answers.push_back(
        {QString("If it holds %1, use").arg(quotedField(word)), {{"encoding", choice.name}}});
  }
  question.answers.push_back(
      {question.answers.empty() ? "Name its encoding with" : "Name any other with", {{"encoding"}}});
  throw ImportQuestion(question);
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
  gaveText_ = true;
  return piece_;
}

void TextStream::decodePiece(bool atEnd) {
  const bool valid = decoder_->decode(piece_, atEnd, decoded_);
  // Any byte is valid in ISO 8859, where a wrong guess shows only as control characters.
  const bool checksControls = doubtsGuess_ && encoding_.startsWith("ISO-8859");
  const std::size_t fault = !valid           ? decoded_.size()
                            : checksControls ? findC1Control(decoded_)
                                             : decoded_.npos;
  if (fault != decoded_.npos) {
    const auto line = lineNumber_ + 1 + std::ranges::count(std::string_view(decoded_).substr(0, fault), '\n');
    askForEncoding(QString("%1 is not valid %2 near line %3.").arg(label_, encoding_, QString::number(line)));
  }
  constexpr std::string_view kByteOrderMark = "\ufeff";
  if (!gaveText_ && decoded_.starts_with(kByteOrderMark)) decoded_.erase(0, kByteOrderMark.size());
  piece_.swap(decoded_);
}

void TextStream::unifyLineEnds() {
  if (piece_.empty() || (!afterCarriageReturn_ && piece_.find('\r') == std::string::npos)) return;
  std::string_view rest = piece_;
  if (std::exchange(afterCarriageReturn_, rest.ends_with('\r')) && rest.starts_with('\n'))
    rest.remove_prefix(1);
  char* kept = piece_.data();
  while (!rest.empty()) {
    const std::size_t length = std::min(rest.find('\r'), rest.size());
    kept = static_cast<char*>(std::memmove(kept, rest.data(), length)) + length;
    rest.remove_prefix(length);
    if (rest.empty()) break;
    rest.remove_prefix(rest.size() > 1 && rest[1] == '\n' ? 2 : 1);
    *kept++ = '\n';
  }
  piece_.resize(kept - piece_.data());
}

std::string TextStream::nextLines(std::size_t bytes) {
  std::string lines;
  std::size_t end = unread_.find('\n');
  while (end == std::string_view::npos) {
    lines += unread_;
    if (lines.size() > kMaxLineBytes) refuseLongLine(label_, lineNumber_ + 1);
    unread_ = read();
    if (unread_.empty()) {
      if (lines.empty()) return lines;
      unread_ = "\n";
    }
    end = unread_.find('\n');
  }
  // Any later line lies within one piece, and so within the limit.
  if (lines.size() + end > kMaxLineBytes) refuseLongLine(label_, lineNumber_ + 1);
  const std::string_view taken = unread_.substr(0, unread_.rfind('\n', std::max(end, bytes)) + 1);
  unread_.remove_prefix(taken.size());
  lineNumber_ += countByte(taken, '\n');
  lines += taken;
  return lines;
}

void refuseLongLine(const QString& label, std::int64_t line) {
  throw Error(QString("%1, line %2: the line is longer than %3, which is the limit.")
                  .arg(label, QString::number(line), formatBytes(kMaxLineBytes)));
}

}  // namespace asnmf
