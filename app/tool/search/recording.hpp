#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/filterbank/dedisperse.hpp"
#include "app/filterbank/filterbank_flags.hpp"
#include "app/io/series_file.hpp"

namespace pulsegrid {

/// Series of one duration, which one plan fits: the trial DMs of a filterbank, or several files.
class Recording {
 public:
  struct Member {
    std::filesystem::path file;  ///< The series, or the filterbank that it comes from.
    std::string name;            ///< Unique in the recording.
    SeriesHeader header;
  };

  /// Checks every header before anything is searched.
  static std::vector<Recording> open_all(std::span<const std::string> files, const FilterbankFlags& flags);

  [[nodiscard]] const std::vector<Member>& members() const { return members_; }
  [[nodiscard]] double duration_s() const;
  /// The series with the shortest samples.
  [[nodiscard]] const SeriesHeader& finest() const;
  [[nodiscard]] bool is_dedispersed_here() const { return filterbank_.has_value(); }

  /// For a filterbank, it changes with anything that changes the series.
  [[nodiscard]] std::string identity() const;

  /// Files that hold these members. A filterbank's are written into `folder`, for the caller to remove.
  std::vector<std::filesystem::path> series_files(std::span<const std::size_t> indices,
                                                  const std::filesystem::path& folder);

 private:
  void add_series(const std::filesystem::path& file, const SeriesHeader& header);

  std::vector<Member> members_;
  std::optional<FilterbankFile> filterbank_;
  Masking masking_ = Masking::interference;
  std::vector<DmTrial> trials_;
  std::optional<Mask> mask_;
};

}  // namespace pulsegrid
