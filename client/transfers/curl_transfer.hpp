#pragma once

#include <curl/curl.h>

#include <memory>

#include "client/transfers/transport.hpp"

namespace pulsegrid::client {

/// One request as libcurl sees it, with the limits that an untrusted server calls for.
class CurlTransfer {
 public:
  CurlTransfer(HttpRequest request, Transport::Handler on_reply);
  CurlTransfer(const CurlTransfer&) = delete;
  CurlTransfer& operator=(const CurlTransfer&) = delete;

  [[nodiscard]] CURL* handle() const { return handle_.get(); }

  /// Hands the reply to the requester.
  void finish(CURLcode result);

 private:
  static std::size_t receive(char* data, std::size_t size, std::size_t count, void* transfer) noexcept;
  [[nodiscard]] long http_status() const;
  [[nodiscard]] bool is_partial() const { return request_.first_byte > 0 && http_status() == 206; }
  [[nodiscard]] bool was_cut() const;

  HttpRequest request_;
  Transport::Handler on_reply_;
  HttpReply reply_;
  std::uint64_t received_bytes_ = 0;
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_;
};

}  // namespace pulsegrid::client
