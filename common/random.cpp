#include "common/random.hpp"

#include <openssl/rand.h>

#include "common/error.hpp"
#include "common/hash.hpp"

namespace pulsegrid {

std::string random_hex(std::size_t bytes) {
  std::string random(bytes, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(random.data()), static_cast<int>(bytes)) != 1) {
    throw Error(ExitCode::failure, "OpenSSL has no source of random numbers");
  }
  return to_hex(random);
}

}  // namespace pulsegrid
