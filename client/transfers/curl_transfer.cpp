#include "client/transfers/curl_transfer.hpp"

#include "common/error.hpp"

namespace pulsegrid::client {
namespace {

constexpr long max_redirects = 5;
constexpr long connect_timeout_s = 30;
constexpr long stall_timeout_s = 120;
constexpr long stall_bytes_per_s = 10;

template <typename Value>
void set(CURL* handle, CURLoption option, Value value) {
  if (const auto code = curl_easy_setopt(handle, option, value); code != CURLE_OK) {
    throw Error(ExitCode::failure, "libcurl refuses option {}: {}", static_cast<int>(option),
                curl_easy_strerror(code));
  }
}

void set_limits(CURL* handle, bool is_https) {
  set(handle, CURLOPT_PROTOCOLS_STR, "http,https");
  set(handle, CURLOPT_REDIR_PROTOCOLS_STR, is_https ? "https" : "http,https");
  set(handle, CURLOPT_FOLLOWLOCATION, 1L);
  set(handle, CURLOPT_MAXREDIRS, max_redirects);
  set(handle, CURLOPT_CONNECTTIMEOUT, connect_timeout_s);
  set(handle, CURLOPT_LOW_SPEED_TIME, stall_timeout_s);
  set(handle, CURLOPT_LOW_SPEED_LIMIT, stall_bytes_per_s);
}

/// A proxy from the environment would take these names to mean itself.
void reach_loopback_directly(CURL* handle, std::string_view url) {
  for (const std::string_view host : {"//localhost", "//127.0.0.1", "//[::1]"}) {
    if (url.find(host) != std::string_view::npos) set(handle, CURLOPT_NOPROXY, "localhost,127.0.0.1,::1");
  }
}

bool is_permanent_status(long status) {
  return status >= 400 && status < 500 && status != 408 && status != 429;
}

}  // namespace

CurlTransfer::CurlTransfer(HttpRequest request, Transport::Handler on_reply)
    : request_(std::move(request)),
      on_reply_(std::move(on_reply)),
      handle_(curl_easy_init(), curl_easy_cleanup) {
  set_limits(handle(), request_.url.starts_with("https:"));
  reach_loopback_directly(handle(), request_.url);
  set(handle(), CURLOPT_URL, request_.url.c_str());
  set(handle(), CURLOPT_USERAGENT, "pulsegrid-client/" PULSEGRID_VERSION);
  set(handle(), CURLOPT_FAILONERROR, 1L);
  set(handle(), CURLOPT_NOSIGNAL, 1L);
  set(handle(), CURLOPT_WRITEFUNCTION, &CurlTransfer::receive);
  set(handle(), CURLOPT_WRITEDATA, this);
  if (request_.first_byte > 0) set(handle(), CURLOPT_RANGE, fmt::format("{}-", request_.first_byte).c_str());
  if (request_.body) {
    set(handle(), CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body->size()));
    set(handle(), CURLOPT_POSTFIELDS, request_.body->data());
    set(handle(), CURLOPT_POSTREDIR, static_cast<long>(CURL_REDIR_POST_ALL));
  }
}

std::size_t CurlTransfer::receive(char* data, std::size_t size, std::size_t count, void* transfer) noexcept {
  auto& self = *static_cast<CurlTransfer*>(transfer);
  const std::string_view piece(data, size * count);
  if (self.received_bytes_ == 0 && self.is_partial()) self.received_bytes_ = self.request_.first_byte;
  const auto offset = self.received_bytes_;
  self.received_bytes_ += piece.size();
  if (self.received_bytes_ > self.request_.max_reply_bytes) return 0;
  if (self.request_.sink) return self.request_.sink(offset, piece) ? piece.size() : 0;
  self.reply_.body += piece;
  return piece.size();
}

long CurlTransfer::http_status() const {
  long status = 0;
  curl_easy_getinfo(handle(), CURLINFO_RESPONSE_CODE, &status);
  return status;
}

/// With no stated length, libcurl takes a closed connection for the reply's end, even amid the headers.
bool CurlTransfer::was_cut() const {
  curl_off_t stated_bytes = -1;
  curl_easy_getinfo(handle(), CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &stated_bytes);
  return stated_bytes < 0 && received_bytes_ < request_.min_reply_bytes;
}

void CurlTransfer::finish(CURLcode result) {
  const long status = http_status();
  if (received_bytes_ > request_.max_reply_bytes) {
    reply_ = {.problem = fmt::format("the reply is longer than {} bytes", request_.max_reply_bytes),
              .is_permanent = true};
  } else if (result == CURLE_HTTP_RETURNED_ERROR || (result == CURLE_OK && status != 200 && !is_partial())) {
    reply_ = {.problem = fmt::format("HTTP status {}", status), .is_permanent = is_permanent_status(status)};
  } else if (result != CURLE_OK) {
    reply_ = {.problem = curl_easy_strerror(result),
              .is_permanent = result == CURLE_UNSUPPORTED_PROTOCOL || result == CURLE_URL_MALFORMAT};
  } else if (was_cut()) {
    reply_ = {.problem = "the connection closed before the reply's end"};
  }
  on_reply_(reply_);
}

}  // namespace pulsegrid::client
