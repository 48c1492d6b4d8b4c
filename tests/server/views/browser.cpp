#include "tests/server/views/browser.hpp"

#include <openssl/evp.h>
#include <unistd.h>

#include "common/text.hpp"

namespace pulsegrid::test {
namespace {

Command chromium_command(const ScratchFolder& profile, const Pipe& commands, const Pipe& answers) {
  Command command{
      .arguments = {find_chromium(), "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                    "--disable-background-networking", "--disable-component-update", "--disable-sync",
                    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server",
                    "--hide-scrollbars", "--log-level=3", "--remote-debugging-pipe",
                    "--user-data-dir=" + profile.path().string()},
      .environment = {{"HOME", profile.path()}, {"TMPDIR", profile.path()}},
      .descriptors = {{3, commands.read_end.get()}, {4, answers.write_end.get()}}};
  if (::geteuid() == 0) command.arguments.emplace_back("--no-sandbox");  // It will not start otherwise.
  return command;
}

}  // namespace

std::filesystem::path find_chromium() {
  const char* const folders = std::getenv("PATH");
  for (const std::filesystem::path folder : split_words(folders != nullptr ? folders : "", ":")) {
    if (std::filesystem::exists(folder / "chromium")) return folder / "chromium";
  }
  return {};
}

Browser::Browser() : process_(chromium_command(profile_, commands_, answers_)) {
  answers_.write_end = FileDescriptor();
  const auto tab = call("Target.createTarget", {{"url", "about:blank"}}).at("targetId");
  session_ = call("Target.attachToTarget", {{"targetId", tab}, {"flatten", true}}).at("sessionId");
  for (const char* method : {"Page.enable", "Log.enable", "Network.enable"}) call(method);
}

void Browser::open(const std::string& url) {
  has_loaded_ = false;
  call("Page.navigate", {{"url", url}});
  while (!has_loaded_ ||
         evaluate("location.href != 'about:blank' && document.readyState == 'complete'") != true) {
    if (!has_loaded_) receive();
  }
}

void Browser::set_screen(int width, bool is_dark) {
  call("Emulation.setDeviceMetricsOverride",
       {{"width", width}, {"height", 800}, {"deviceScaleFactor", 1}, {"mobile", false}});
  call("Emulation.setEmulatedMedia",
       {{"features", {{{"name", "prefers-color-scheme"}, {"value", is_dark ? "dark" : "light"}}}}});
}

nlohmann::json Browser::evaluate(const std::string& expression) {
  auto answer = call("Runtime.evaluate", {{"expression", expression}, {"returnByValue", true}});
  EXPECT_FALSE(answer.contains("exceptionDetails")) << answer;
  return answer["result"]["value"];
}

std::string Browser::screenshot() {
  const std::string base64 = call("Page.captureScreenshot", {{"captureBeyondViewport", true}}).at("data");
  std::string png(base64.size() / 4 * 3, '\0');
  EVP_DecodeBlock(reinterpret_cast<unsigned char*>(png.data()),
                  reinterpret_cast<const unsigned char*>(base64.data()), static_cast<int>(base64.size()));
  return png;
}

nlohmann::json Browser::call(const std::string& method, const nlohmann::json& parameters) {
  nlohmann::json request{{"id", ++last_id_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) request["sessionId"] = session_;
  EXPECT_TRUE(write_all(commands_.write_end.get(), request.dump() + '\0'));
  while (true) {
    const auto message = receive();
    if (message.value("id", 0) != last_id_) continue;
    if (message.contains("error")) throw Error(ExitCode::failure, "{}: {}", method, message.dump());
    return message.at("result");
  }
}

nlohmann::json Browser::receive() {
  while (unread_.find('\0') == std::string::npos) {
    std::array<char, 65536> buffer{};
    const auto count = ::read(answers_.read_end.get(), buffer.data(), buffer.size());
    if (count <= 0) throw Error(ExitCode::failure, "Chromium has gone");
    unread_.append(buffer.data(), static_cast<std::size_t>(count));
  }
  auto message = nlohmann::json::parse(unread_.c_str());
  unread_.erase(0, unread_.find('\0') + 1);
  const auto event = message.value("method", "");
  if (event == "Page.loadEventFired") has_loaded_ = true;
  if (event == "Log.entryAdded") complaints.push_back(message["params"]["entry"]["text"]);
  if (event == "Network.requestWillBeSent") requested_urls.push_back(message["params"]["request"]["url"]);
  return message;
}

}  // namespace pulsegrid::test
