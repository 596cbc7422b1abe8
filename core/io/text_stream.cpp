#include "core/io/text_stream.h"

#include <QMimeDatabase>
#include <QStringDecoder>

#include <uchardet/uchardet.h>

#include <algorithm>
#include <cstring>

#include "core/base/text.h"
#include "core/io/fields.h"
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
