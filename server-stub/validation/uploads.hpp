#pragma once

#include "common/protocol/upload.hpp"
#include "server-stub/store/database.hpp"

namespace pulsegrid::server {

/// Several times the longest result that the app writes.
inline constexpr std::size_t max_upload_bytes = 64 << 10;

/// The answer, if it takes no database: the request is a size query, or is not whole, or lacks its token.
std::optional<protocol::UploadReply> screen_upload(std::string_view secret,
                                                   const protocol::UploadRequest& request);

/// Stores a file that screen_upload let pass, in the caller's transaction, if its task can still deliver.
protocol::UploadReply store_upload(Database& database, const protocol::UploadRequest& request);

}  // namespace pulsegrid::server
