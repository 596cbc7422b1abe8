#pragma once

#include <QString>

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <string>
#include <string_view>

namespace asnmf {

// Turns bytes into UTF-8 with iconv, a piece at a time.
class Decoder {
 public:
  explicit Decoder(const QString& encoding)
      : converter_(iconv_open("UTF-8", iconvName(encoding).constData())),
        isUtf8_(encoding.compare("UTF-8", Qt::CaseInsensitive) == 0) {
    // To iconv, an empty name means the locale's encoding, and //IGNORE means dropping bytes. Refuse both.
    if (isKnown() && (encoding.isEmpty() || encoding.contains('/'))) {
      iconv_close(converter_);
      converter_ = nullptr;
    }
  }

  ~Decoder() {
    if (isKnown()) iconv_close(converter_);
  }

  Q_DISABLE_COPY_MOVE(Decoder)

  bool isKnown() const { return converter_ != nullptr && reinterpret_cast<std::intptr_t>(converter_) != -1; }

  // Gives false at a byte that the encoding cannot explain, and leaves in `text` what came before it. A
  // character that the piece cuts in two waits for the next.
  bool decode(std::string_view piece, bool isLast, std::string& text) {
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

 private:
  // iconv's SHIFT_JIS turns a backslash into a yen sign. Files are written in Windows' form, which does not.
  static QByteArray iconvName(const QString& encoding) {
    return encoding.compare("SHIFT_JIS", Qt::CaseInsensitive) == 0 ? "CP932" : encoding.toUtf8();
  }

  iconv_t converter_;
  bool isUtf8_;
  std::string waiting_;
};

}  // namespace asnmf
