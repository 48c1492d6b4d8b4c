#include "server-stub/volunteers/secrets.hpp"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>

#include "common/error.hpp"
#include "common/hash.hpp"

namespace pulsegrid::server {
namespace {

/// Tens of milliseconds. Changing this changes every account's key.
constexpr int key_rounds = 100'000;

const unsigned char* octets(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* writable_octets(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

int length(std::string_view text) { return static_cast<int>(text.size()); }

}  // namespace

std::string derive_account_key(std::string_view password_hash, std::string_view salt) {
  std::string key(16, '\0');
  if (PKCS5_PBKDF2_HMAC(password_hash.data(), length(password_hash), octets(salt), length(salt), key_rounds,
                        EVP_sha256(), length(key), writable_octets(key)) != 1) {
    throw Error(ExitCode::failure, "OpenSSL cannot compute PBKDF2");
  }
  return to_hex(key);
}

std::string keyed_hash(std::string_view secret, std::string_view text) {
  std::string token(32, '\0');
  if (HMAC(EVP_sha256(), secret.data(), length(secret), octets(text), text.size(), writable_octets(token),
           nullptr) == nullptr) {
    throw Error(ExitCode::failure, "OpenSSL cannot compute HMAC");
  }
  return to_hex(token);
}

std::string upload_token(std::string_view secret, std::string_view file_name, std::int64_t host_id) {
  return fmt::format("{}-{:.32}", host_id,
                     keyed_hash(secret, fmt::format("upload {} {}", host_id, file_name)));
}

bool same_secret(std::string_view a, std::string_view b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace pulsegrid::server
