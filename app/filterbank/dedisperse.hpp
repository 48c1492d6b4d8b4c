#pragma once

// A trial's series is the same to the byte whatever trials it is made with, on any number of threads. Each
// call reads the file once for every downsampling among its trials, so trials are best asked for dozens at a
// time.

#include <filesystem>
#include <span>
#include <vector>

#include "app/filterbank/dm_plan.hpp"
#include "app/filterbank/mask.hpp"

namespace pulsegrid {

/// Such as beam3_DM0026.5000.tim for beam3.fil.
std::string series_name(const FilterbankFile& file, const DmTrial& trial);

/// Writes each trial's series into `folder` under its series_name(), and returns the paths. A file takes a
/// byte a sample, or two if it is too bright for that, and appears whole or not at all.
std::vector<std::filesystem::path> dedisperse_to_files(const FilterbankFile& file, const Mask& mask,
                                                       std::span<const DmTrial> trials,
                                                       const std::filesystem::path& folder,
                                                       const FilterbankJob& job = {});

/// The same series in memory, about zero and in deviations of the noise, without digests.
std::vector<Series> dedisperse(const FilterbankFile& file, const Mask& mask, std::span<const DmTrial> trials,
                               const FilterbankJob& job = {});

}  // namespace pulsegrid
