#pragma once

#include "common/protocol/upload.hpp"
#include "server-stub/store/project.hpp"

namespace pulsegrid::server {

/// Stores a task's result, durably, if the request proves that it is the task's own and whole.
protocol::UploadReply answer_upload_request(Project& project, const protocol::UploadRequest& request);

}  // namespace pulsegrid::server
