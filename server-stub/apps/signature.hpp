#pragma once

// BOINC's code signatures: RSA-1024 over a file's MD5, the only kind that its client accepts. Public keys
// and signatures are in BOINC's text form.

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct evp_pkey_st;

namespace pulsegrid::server {

class SigningKey {
 public:
  /// Writes a new key as a PEM file that only its owner can read. Refuses to replace a file.
  static void create(const std::filesystem::path& path);

  explicit SigningKey(const std::filesystem::path& path);

  [[nodiscard]] std::string public_key() const;
  [[nodiscard]] std::string sign(std::string_view md5) const;

 private:
  std::shared_ptr<evp_pkey_st> key_;
};

/// False, too, for a malformed key or signature.
bool is_signed_by(std::string_view public_key, std::string_view md5, std::string_view signature);

}  // namespace pulsegrid::server
