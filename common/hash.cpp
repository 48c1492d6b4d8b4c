#include "common/hash.hpp"

#include <fmt/format.h>
#include <openssl/md5.h>
#include <openssl/sha.h>

#include <span>

namespace pulsegrid {
namespace {

template <typename State>
std::string digest_hex(std::string_view bytes, std::size_t digest_bytes, int (*start)(State*), auto add,
                       auto finish) {
  State state;
  start(&state);
  add(&state, bytes.data(), bytes.size());
  std::string digest(digest_bytes, '\0');
  finish(reinterpret_cast<unsigned char*>(digest.data()), &state);
  return to_hex(digest);
}

}  // namespace

std::string to_hex(std::string_view bytes) {
  const std::span octets(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  return fmt::format("{:02x}", fmt::join(octets, ""));
}

std::string sha256_hex(std::string_view bytes) {
  return digest_hex(bytes, SHA256_DIGEST_LENGTH, SHA256_Init, SHA256_Update, SHA256_Final);
}

std::string md5_hex(std::string_view bytes) {
  return digest_hex(bytes, MD5_DIGEST_LENGTH, MD5_Init, MD5_Update, MD5_Final);
}

bool is_md5(std::string_view text) {
  return text.size() == 32 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace pulsegrid
