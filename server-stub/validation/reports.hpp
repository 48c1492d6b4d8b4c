#pragma once

#include "common/protocol/work.hpp"
#include "server-stub/validation/template_index.hpp"

namespace pulsegrid::server {

/// Ends a task as its stored files deserve, in the caller's transaction. A report that is repeated, or is of
/// a task that is unknown or another account's, changes nothing.
void take_report(Database& database, TemplateIndex& templates, Id account_id, const protocol::Report& report,
                 UnixTime now);

}  // namespace pulsegrid::server
