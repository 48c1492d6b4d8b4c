#include "tests/fuzz/seeds.hpp"

#include <zlib.h>

#include "app/io/checkpoint_file.hpp"
#include "app/io/series_file.hpp"
#include "app/io/zap_file.hpp"
#include "common/files.hpp"
#include "common/protocol/account.hpp"
#include "common/protocol/scheduler.hpp"
#include "common/protocol/upload.hpp"
#include "common/search/bank_file.hpp"
#include "tests/app/filterbank/recording.hpp"
#include "tests/fuzz/targets.hpp"

namespace pulsegrid::fuzz {
namespace {

using std::filesystem::path;

std::string contents_of(const path& file) { return read_file(file, 1 << 20); }

std::string variant(int number, const std::string& input) { return static_cast<char>(number) + input; }

protocol::SchedulerRequest full_request() {
  protocol::SchedulerRequest request{.authenticator = "key", .host_id = 7, .platform = "x86_64-pc-linux-gnu"};
  request.alternative_platforms = {"i686-pc-linux-gnu"};
  request.code_sign_key = "1024\nabcd\n.";
  request.host.cpu_model = "A & B";
  request.host.opencl_cpus.resize(1);
  request.disk_usage.emplace();
  request.coprocs.push_back({.type = "NVIDIA", .count = 1, .opencl = protocol::OpenclProperties{}});
  request.coprocs.push_back({.type = "other", .count = 2});
  request.reports.push_back({.name = "a_0", .state = 5, .stderr_out = "<![CDATA[\n<b>\x01</b>]]>"});
  request.reports[0].files.push_back({.name = "a_0_0", .bytes = 5, .md5 = "00"});
  request.app_versions.push_back({.app_name = "pulsegrid", .coproc = protocol::CoprocUse{"ATI", 0.5}});
  request.held_tasks.emplace().push_back({"b_1", 0});
  return request;
}

protocol::SchedulerReply full_reply() {
  protocol::SchedulerReply reply{.master_url = "http://127.0.0.1/", .host_id = 7, .request_delay_s = 1.5};
  reply.messages.push_back({"<a href=\"x\">No work</a> &amp; none to come", "notice"});
  reply.acknowledged = reply.aborted = reply.aborted_if_not_started = reply.files_to_delete = {"a_0"};
  reply.apps.push_back({"pulsegrid", "Pulsegrid"});
  reply.files.push_back({.name = "in", .urls = {"http://127.0.0.1/in"}, .bytes = 9, .sticky = true});
  reply.files.push_back({.name = "out", .urls = {"/file_upload_handler"}, .upload_token = "ab\n."});
  const std::vector<protocol::FileRef> files{{"in", "series.tim", true, true, true}};
  reply.app_versions.push_back({.app_name = "pulsegrid", .files = files});
  reply.work_units.push_back({.name = "a", .command_line = "-P 3", .memory_bytes = 1, .inputs = files});
  reply.tasks.push_back({.name = "a_0", .deadline_unix_s = 1'800'000'000, .outputs = files});
  return reply;
}

}  // namespace

std::string gzipped(const path& folder, const std::string& bytes) {
  gzFile file = gzopen((folder / "seed.gz").c_str(), "wb");
  gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
  gzclose(file);
  return contents_of(folder / "seed.gz");
}

Seeds series_seeds(const path& folder) {
  const SeriesHeader header{
      .sample_time_s = 1e-3, .start_mjd = 60000.5, .right_ascension = 55920.5, .source = "J0559"};
  std::vector<float> samples(256);
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = static_cast<float>(i * i % 17);
  Seeds seeds;
  for (int number = 0; const char* name : series_names) {
    write_series(folder / name, header, samples);
    seeds.push_back(variant(number, contents_of(folder / name)));
    seeds.push_back(variant(number++, gzipped(folder, contents_of(folder / name))));
  }
  write_compact_series(folder / "compact.tim", header, samples);
  seeds.push_back(variant(2, contents_of(folder / "compact.tim")));
  return seeds;
}

Seeds filterbank_seeds(const path& /*folder*/) {
  return {test::Recording{.channels = 8, .spectra = 256, .bits = 1}.bytes(),
          test::Recording{.channels = 2, .spectra = 256, .bits = 4, .ifs = 4, .rising = true}.bytes(),
          test::Recording{.channels = 3, .spectra = 256, .bits = 8, .with_table = true}.bytes(),
          test::Recording{.channels = 2, .spectra = 256, .bits = 32}.bytes()};
}

Seeds inf_seeds(const path& /*folder*/) {
  return {"Number of bins in the time series = 256\r\nWidth of each time series bin = 1e-3\r\n",
          R"( Telescope used                         =  GBT
 Object being observed                  =  J0559
 J2000 Right Ascension (hh:mm:ss.ssss)  =  05:59:20.5600
 J2000 Declination     (dd:mm:ss.ssss)  =  -08:47:43.7000
 Epoch of observation (MJD)             =  59313.309837974340741
 Barycentered?           (1=yes, 0=no)  =  1
 Number of bins in the time series      =  300
 Width of each time series bin (sec)    =  0.00016384
 Any breaks in the data? (1 yes, 0 no)  =  1
 On/Off bin pair #  1                   =  0 , 99
 On/Off bin pair #  2                   =  120 , 250
 On/Off bin pair #  3                   =  299 , 299
 Dispersion measure (cm-3 pc)           =  109.9
 Central freq of low channel (MHz)      =  1200.5
 Number of channels                     =  64
 Channel bandwidth (MHz)                =  1.5
 Any additional notes:
    None = none
)"};
}

Seeds bank_seeds(const path& folder) {
  write_bank(folder / "bank", std::vector<Orbit>{no_orbit, {1462.99F, 0.1925F, 1.7535F}});
  return {variant(0, contents_of(folder / "bank")), variant(1, "0.004295 0.1925 1.7535 0 0\n0 0 0\n"),
          variant(2, "\xEF\xBB\xBF\"period\",\"radius\",\"phase\"\r\n3,0.1,1 # either\r\n% end")};
}

Seeds zap_seeds(const path& folder) {
  write_zap_list(folder / "zap", std::vector<Band>{{59.9, 60.1}, {0, 0.5}});
  return {variant(0, contents_of(folder / "zap")), variant(1, "# makezaplist\nB 60 0.2\nB50 1\n"),
          variant(2, "centre;half-width\r60;0.1\r"), variant(3, "60 0.2 3 1 0\n"),
          variant(4, "freq width harm\n60 0.2 1 0 1\n50 0.1\n")};
}

Seeds checkpoint_seeds(const path& folder) {
  CheckpointFile(folder / "seed").save({"seed", 2, {{40.5F, 1000, 0, 1}, {77, 2000, 4, 0}}});
  const std::string whole = contents_of(folder / "seed");
  return {variant(0, whole), variant(1, whole.substr(whole.find('\n') + 1))};
}

Seeds result_seeds(const path& /*folder*/) {
  const ResultFile result{{"Pulsegrid"},
                          {{193.1, 734.9, 0.11, 2.2, 14.6, 10.9, 16}, {1, 1000, 0, 0, 5, 0, 1}}};
  return {format_result(result), format_result(result, true), format_result({})};
}

Seeds scheduler_seeds(const path& /*folder*/) {
  using namespace protocol;
  return {variant(0, format_scheduler_request(full_request())),
          variant(1, format_scheduler_reply(full_reply())),
          variant(2, R"(<scheduler>cgi?a&amp;b</scheduler><link rel="boinc_scheduler" href="cgi">)"),
          variant(3, format_project_config({"Name", "http://127.0.0.1/", 6, {"anonymous"}})),
          variant(4, format_account_reply({"", account_error::duplicate, "Taken"})),
          variant(5, format_account_query({"a@example.org", "00", "A b"}))};
}

Seeds upload_seeds(const path& /*folder*/) {
  using namespace protocol;
  return {variant(0, format_upload_request({"out", true})),
          variant(0, format_upload_request({"out", false, "ab\n.", 100, 9, "00", 2, "<data>\n"})),
          variant(1, format_upload_reply({upload_status::retry, 5, "Later"}))};
}

}  // namespace pulsegrid::fuzz
