#include "core/io/streams/decoder.h"

#include <cerrno>
#include <cstdint>

namespace asnmf {
namespace {

// iconv's SHIFT_JIS turns a backslash into a yen sign. Files are written in Windows' form, which does not.
QByteArray iconvName(const QString& encoding) {
  return encoding.compare("SHIFT_JIS", Qt::CaseInsensitive) == 0 ? "CP932" : encoding.toUtf8();
}

}  // namespace

Decoder::Decoder(const QString& encoding)
    : converter_(iconv_open("UTF-8", iconvName(encoding).constData())),
      isUtf8_(encoding.compare("UTF-8", Qt::CaseInsensitive) == 0) {
  // To iconv, an empty name means the locale's encoding, and //IGNORE means dropping bytes. Refuse both.
  if (isKnown() && (encoding.isEmpty() || encoding.contains('/'))) {
    iconv_close(converter_);
    converter_ = nullptr;
  }
}

Decoder::~Decoder() {
  if (isKnown()) iconv_close(converter_);
}

bool Decoder::isKnown() const {
  return converter_ != nullptr && reinterpret_cast<std::intptr_t>(converter_) != -1;
}

bool Decoder::decode(std::string_view piece, bool isLast, std::string& text) {
  waiting_ += piece;
  // Whole lines of valid UTF-8 need no conversion, which is several times slower than the check.
  const std::size_t lines = isUtf8_ ? waiting_.rfind('\n') + 1 : 0;
  const std::size_t copied = QByteArrayView(waiting_.data(), lines).isValidUtf8() ? lines : 0;
  constexpr std::size_t kMostGrowth = 4;
  char* in = waiting_.data() + copied;
  std::size_t inLeft = waiting_.size() - copied;
  std::size_t outLeft = (inLeft + 1) * kMostGrowth;
  text.assign(waiting_, 0, copied).resize(copied + outLeft);
  char* out = text.data() + copied;
  const bool whole = iconv(converter_, &in, &inLeft, &out, &outLeft) != static_cast<std::size_t>(-1);
  const bool valid = whole || (errno == EINVAL && !isLast);
  if (whole && isLast) iconv(converter_, nullptr, nullptr, &out, &outLeft);
  text.resize(text.size() - outLeft);
  waiting_.erase(0, waiting_.size() - inLeft);
  return valid;
}

}  // namespace asnmf
