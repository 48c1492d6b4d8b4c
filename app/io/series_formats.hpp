#pragma once

// The formats behind series_file.hpp, which names the file in their complaints.

#include "app/io/gzip_reader.hpp"
#include "app/io/series_file.hpp"

namespace pulsegrid {

enum class SeriesPart { header, whole };

Series read_brp_series(GzipReader& file, const std::filesystem::path& path, SeriesPart part);
Series read_tim_series(GzipReader& file, SeriesPart part);
Series read_presto_series(GzipReader& file, const std::filesystem::path& inf_path, SeriesPart part);

std::string format_brp_series(const std::filesystem::path& path, const SeriesHeader& header,
                              std::span<const float> samples);

/// Refuses what no telescope could have written. It does not look at the sample count.
void check_description(const SeriesHeader& header);
void check_sample_count(std::uint64_t samples);

}  // namespace pulsegrid
