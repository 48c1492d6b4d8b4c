#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace pulsegrid::fuzz {

using Seeds = std::vector<std::string>;

std::string gzipped(const std::filesystem::path& folder, const std::string& bytes);

Seeds series_seeds(const std::filesystem::path& folder);
Seeds filterbank_seeds(const std::filesystem::path& folder);
Seeds inf_seeds(const std::filesystem::path& folder);
Seeds bank_seeds(const std::filesystem::path& folder);
Seeds zap_seeds(const std::filesystem::path& folder);
Seeds checkpoint_seeds(const std::filesystem::path& folder);
Seeds result_seeds(const std::filesystem::path& folder);
Seeds scheduler_seeds(const std::filesystem::path& folder);
Seeds upload_seeds(const std::filesystem::path& folder);

}  // namespace pulsegrid::fuzz
