#include "common/hash.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <array>
#include <span>

#include "common/error.hpp"

namespace pulsegrid {
namespace {

std::string digest_hex(const EVP_MD* algorithm, std::string_view bytes) {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  if (EVP_Digest(bytes.data(), bytes.size(), digest.data(), &size, algorithm, nullptr) != 1) {
    throw Error(ExitCode::failure, "OpenSSL cannot compute {}", EVP_MD_get0_name(algorithm));
  }
  return to_hex({reinterpret_cast<const char*>(digest.data()), size});
}

}  // namespace

std::string to_hex(std::string_view bytes) {
  const std::span octets(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  return fmt::format("{:02x}", fmt::join(octets, ""));
}

std::string sha256_hex(std::string_view bytes) { return digest_hex(EVP_sha256(), bytes); }

std::string md5_hex(std::string_view bytes) { return digest_hex(EVP_md5(), bytes); }

}  // namespace pulsegrid
