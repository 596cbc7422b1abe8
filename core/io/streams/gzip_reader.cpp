#include "core/io/streams/gzip_reader.h"

#include <new>

namespace asnmf {

GzipReader::GzipReader(Source packed) : packed_(std::move(packed)), block_(128 * 1024) {
  constexpr int kGzipWrapper = 16;
  if (inflateInit2(&stream_, MAX_WBITS + kGzipWrapper) != Z_OK) throw std::bad_alloc();
}

GzipReader::~GzipReader() {
  inflateEnd(&stream_);
}

std::optional<std::string_view> GzipReader::read() {
  stream_.next_out = reinterpret_cast<Bytef*>(block_.data());
  stream_.avail_out = static_cast<uInt>(block_.size());
  while (damage_ == nullptr && stream_.avail_out > 0) {
    if (stream_.avail_in == 0) {
      const std::optional<std::string_view> bytes = packed_();
      if (!bytes) return std::nullopt;
      if (bytes->empty() && betweenMembers_) break;
      stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes->data()));
      stream_.avail_in = static_cast<uInt>(bytes->size());
    }
    // Joined files are one stream, and tar pads the last with zeros.
    if (betweenMembers_ && *stream_.next_in == 0) {
      ++stream_.next_in;
      --stream_.avail_in;
      continue;
    }
    const int status = inflate(&stream_, Z_NO_FLUSH);
    betweenMembers_ = status == Z_STREAM_END;
    if (betweenMembers_) {
      inflateReset(&stream_);
    } else if (status != Z_OK) {
      damage_ = stream_.msg != nullptr ? stream_.msg : "the gzip stream ends too early";
    }
  }
  if (damage_ != nullptr) return std::nullopt;
  return std::string_view(block_.data(), block_.size() - stream_.avail_out);
}

}  // namespace asnmf
