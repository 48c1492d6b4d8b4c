#pragma once

#include <functional>
#include <string>

#include "client/store/data_folder.hpp"
#include "client/transfers/transport.hpp"

namespace pulsegrid::client {

struct AttachOptions {
  std::string url;
  std::string key_file;       ///< Empty to create an account; "-" for standard input.
  std::string user_name;      ///< Empty for one that is made up.
  std::string email;          ///< Empty for an invented address that reaches nobody.
  std::string password_file;  ///< Like `key_file`. Empty for an account that only its key opens.
  int share = 0;              ///< 0 to leave it as it is.
};

using Fetch = std::function<HttpReply(HttpRequest)>;

/// Joins a project, and returns what to tell the user. Joining again keeps the account unless a key or a
/// password is given.
std::string attach(const DataFolder& folder, const AttachOptions& options, const Fetch& fetch);

}  // namespace pulsegrid::client
