#pragma once

#include <memory>

#include "client/transfers/transport.hpp"

namespace boost::asio {
class io_context;
}

namespace pulsegrid::client {

/// libcurl's multi interface, with its sockets and its timer on `context`. `after_reply` follows each
/// handler.
std::unique_ptr<Transport> make_curl_transport(boost::asio::io_context& context,
                                               std::function<void()> after_reply);

}  // namespace pulsegrid::client
