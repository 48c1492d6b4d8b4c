#include "server-stub/apps/bundle.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/hash.hpp"
#include "common/protocol/names.hpp"
#include "common/protocol/xml.hpp"
#include "common/text.hpp"

namespace pulsegrid::server {

// Beside the types, where XmlReader finds them.
void fields(protocol::XmlReader& xml, BundleFile& file) {
  xml.field("physical_name", file.name);
  xml.flag("main_program", file.is_main_program);
}

void fields(protocol::XmlReader& xml, Bundle& bundle) {
  xml.field("platform", bundle.platform);
  xml.field("version_num", bundle.version_num);
  xml.field("api_version", bundle.api_version);
  xml.field("min_glibc", bundle.min_glibc);
  xml.field("file", bundle.files);
}

namespace {

constexpr std::size_t max_description_bytes = 1 << 16;
constexpr std::size_t max_app_file_bytes = 256 << 20;
constexpr const char* public_key_name = "public_key";

std::filesystem::path signature_path(const Bundle& bundle, const std::string& name) {
  return bundle.folder / (name + ".sig");
}

std::string read_signature(const Bundle& bundle, const std::string& name) {
  const auto path = signature_path(bundle, name);
  if (!std::filesystem::exists(path)) {
    throw Error(ExitCode::bad_input, "{}: missing; run pulsegrid-server sign on the bundle first",
                path.string());
  }
  return read_file(path, max_description_bytes);
}

std::string first_fault(const Bundle& bundle) {
  if (!protocol::is_safe_file_name(bundle.platform)) return "it names no platform";
  if (bundle.api_version.empty()) return "it has no api_version";
  if (std::ranges::count(bundle.files, true, &BundleFile::is_main_program) != 1) {
    return "exactly one file must be the main_program";
  }
  for (const auto& file : bundle.files) {
    if (!protocol::is_safe_file_name(file.name))
      return "\"" + printable(file.name) + "\" is no plain file name";
  }
  return {};
}

}  // namespace

std::string Bundle::contents(const BundleFile& file) const {
  return read_file(folder / file.name, max_app_file_bytes);
}

std::string Bundle::signature(const BundleFile& file) const { return read_signature(*this, file.name); }

std::string Bundle::public_key() const { return read_signature(*this, public_key_name); }

Bundle read_bundle(const std::filesystem::path& folder) {
  const auto path = (folder / "version.xml").string();
  const auto document = protocol::parse_xml(read_file(path, max_description_bytes), path);
  Bundle bundle{.folder = folder};
  protocol::XmlReader(document.child("version")).read(bundle);
  if (const auto fault = first_fault(bundle); !fault.empty()) {
    throw Error(ExitCode::bad_input, "{}: {}", path, fault);
  }
  return bundle;
}

void sign_bundle(const Bundle& bundle, const SigningKey& key) {
  for (const auto& file : bundle.files) {
    write_file_atomically(signature_path(bundle, file.name), key.sign(md5_hex(bundle.contents(file))));
  }
  write_file_atomically(signature_path(bundle, public_key_name), key.public_key());
}

}  // namespace pulsegrid::server
