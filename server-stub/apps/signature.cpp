#include "server-stub/apps/signature.hpp"

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>
#include <openssl/pem.h>
#include <openssl/rsa.h>

#include <algorithm>
#include <array>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/hash.hpp"
#include "common/text.hpp"

namespace pulsegrid::server {
namespace {

constexpr int key_bits = 1024;
constexpr std::size_t digits_per_line = 64;
constexpr std::size_t max_pem_bytes = 1 << 16;

/// A modulus, an exponent or a signature, most significant byte first.
using Number = std::array<unsigned char, key_bits / 8>;
constexpr std::size_t number_digits = 2 * sizeof(Number);

template <typename T>
std::unique_ptr<T, void (*)(T*)> owned(T* object, void (*release)(T*)) {
  return {object, release};
}

void require_openssl(bool succeeded, std::string_view action) {
  if (!succeeded) throw Error(ExitCode::failure, "OpenSSL cannot {}", action);
}

std::string hex_lines(const Number& number) {
  const auto digits = to_hex({reinterpret_cast<const char*>(number.data()), number.size()});
  std::string lines;
  for (std::size_t at = 0; at < digits.size(); at += digits_per_line) {
    lines += digits.substr(at, digits_per_line) + '\n';
  }
  return lines;
}

/// The numbers between `head` and the closing dot. Any that is malformed or missing is null.
template <std::size_t count>
auto parse_numbers(std::string_view text, std::string_view head) {
  std::string joined;
  for (const auto line : split_words(text, " \r\n")) joined += line;
  std::array<std::shared_ptr<BIGNUM>, count> numbers;
  if (joined.size() != head.size() + count * number_digits + 1 || !joined.starts_with(head)) return numbers;
  for (std::size_t i = 0; i < count; ++i) {
    BIGNUM* number = nullptr;
    const int digits =
        BN_hex2bn(&number, joined.substr(head.size() + i * number_digits, number_digits).c_str());
    numbers[i] = owned(number, BN_free);
    if (digits != static_cast<int>(number_digits)) numbers[i].reset();
  }
  return numbers;
}

auto make_public_key(const BIGNUM& modulus, const BIGNUM& exponent) {
  const auto builder = owned(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
  OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_N, &modulus);
  OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_E, &exponent);
  const auto parameters = owned(OSSL_PARAM_BLD_to_param(builder.get()), OSSL_PARAM_free);
  const auto context = owned(EVP_PKEY_CTX_new_id(EVP_PKEY_RSA, nullptr), EVP_PKEY_CTX_free);
  EVP_PKEY* key = nullptr;
  require_openssl(EVP_PKEY_fromdata_init(context.get()) == 1 &&
                      EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_PUBLIC_KEY, parameters.get()) == 1,
                  "read a public key");
  return owned(key, EVP_PKEY_free);
}

}  // namespace

void SigningKey::create(const std::filesystem::path& path) {
  if (std::filesystem::exists(std::filesystem::symlink_status(path))) {
    throw Error(ExitCode::cannot_write, "{}: exists already, and a key is never replaced", path.string());
  }
  const auto key = owned(EVP_PKEY_Q_keygen(nullptr, nullptr, "RSA", std::size_t{key_bits}), EVP_PKEY_free);
  const auto pem = owned(BIO_new(BIO_s_mem()), BIO_free_all);
  require_openssl(
      key && PEM_write_bio_PrivateKey(pem.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) == 1,
      "make a key");
  char* text = nullptr;
  const auto bytes = static_cast<std::size_t>(BIO_get_mem_data(pem.get(), &text));
  write_file_atomically(path, {text, bytes}, 0600);
}

SigningKey::SigningKey(const std::filesystem::path& path) {
  const auto text = read_file(path, max_pem_bytes);
  const auto pem = owned(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free_all);
  key_ = owned(PEM_read_bio_PrivateKey(pem.get(), nullptr, nullptr, nullptr), EVP_PKEY_free);
  if (!key_ || EVP_PKEY_is_a(key_.get(), "RSA") != 1 || EVP_PKEY_get_bits(key_.get()) != key_bits) {
    throw Error(ExitCode::bad_input, "{}: not a private RSA key of {} bits in PEM form, as make-key writes",
                path.string(), key_bits);
  }
}

std::string SigningKey::public_key() const {
  std::string text = fmt::format("{}\n", key_bits);
  for (const char* const name : {OSSL_PKEY_PARAM_RSA_N, OSSL_PKEY_PARAM_RSA_E}) {
    BIGNUM* value = nullptr;
    require_openssl(EVP_PKEY_get_bn_param(key_.get(), name, &value) == 1, "read a key");
    Number number{};
    BN_bn2binpad(owned(value, BN_free).get(), number.data(), number.size());
    text += hex_lines(number);
  }
  return text + ".\n";
}

// With no digest set, OpenSSL pads the digits themselves, without a DigestInfo, as BOINC does.
std::string SigningKey::sign(std::string_view md5) const {
  const auto context = owned(EVP_PKEY_CTX_new(key_.get(), nullptr), EVP_PKEY_CTX_free);
  Number signature{};
  std::size_t bytes = signature.size();
  require_openssl(EVP_PKEY_sign_init(context.get()) == 1 &&
                      EVP_PKEY_sign(context.get(), signature.data(), &bytes,
                                    reinterpret_cast<const unsigned char*>(md5.data()), md5.size()) == 1,
                  "sign");
  return hex_lines(signature) + ".\n";
}

bool is_signed_by(std::string_view public_key, std::string_view md5, std::string_view signature) {
  const auto [modulus, exponent] = parse_numbers<2>(public_key, std::to_string(key_bits));
  const auto [value] = parse_numbers<1>(signature, "");
  if (!modulus || !exponent || !value) return false;
  Number number{};
  BN_bn2binpad(value.get(), number.data(), number.size());
  const auto key = make_public_key(*modulus, *exponent);
  const auto context = owned(EVP_PKEY_CTX_new(key.get(), nullptr), EVP_PKEY_CTX_free);
  return EVP_PKEY_verify_init(context.get()) == 1 &&
         EVP_PKEY_verify(context.get(), number.data(), number.size(),
                         reinterpret_cast<const unsigned char*>(md5.data()), md5.size()) == 1;
}

}  // namespace pulsegrid::server
