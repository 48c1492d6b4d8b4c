#include "app/opencl/fused/fused_sources.hpp"

#include <algorithm>

#include "app/transform/butterfly_writer.hpp"
#include "app/transform/factors.hpp"
#include "embedded/columns_cl.hpp"
#include "embedded/inverse_samples_cl.hpp"
#include "embedded/mean_cl.hpp"
#include "embedded/median_cl.hpp"
#include "embedded/middle_cl.hpp"
#include "embedded/pass_cl.hpp"
#include "embedded/pool_cl.hpp"
#include "embedded/receipt_cl.hpp"
#include "embedded/rows_cl.hpp"
#include "embedded/screen_cl.hpp"
#include "embedded/spectrum_cl.hpp"
#include "embedded/stage_cl.hpp"
#include "embedded/whiten_cl.hpp"

namespace pulsegrid::opencl {
namespace {

Source spectrum_source(int group_size, const FusedPlan& plan) {
  return Source(group_size)
      .define("PADDED", plan.padded)
      .define("COLUMN_LENGTH", plan.column_length())
      .define("ROW_PITCH", plan.row_pitch())
      .add(embedded::spectrum_cl);
}

void add_stages(Source& source, const PassPlan& pass, int live_inputs) {
  for (std::size_t index = pass.stages.size(); index-- > 0;) {
    const StagePlan& stage = pass.stages[index];
    const bool is_last = index + 1 == pass.stages.size();
    const bool real = index == 0 && pass.kind == PassKind::columns;
    source
        .add(fmt::format("INLINE void butterfly_{}(real* re, real* im, real wr, real wi) {{\n{}}}", index,
                         write_butterfly({stage.radix, real ? live_inputs : stage.radix, real, !real})))
        .define("BUTTERFLY", fmt::format("butterfly_{}", index))
        .define("STAGE", fmt::format("stage_{}", index))
        .define("NEXT_STAGE", fmt::format("stage_{}", index + 1))
        .define("IS_FIRST", index == 0)
        .define("IS_LAST", is_last)
        .define("RADIX", stage.radix)
        .define("NEXT_RADIX", is_last ? 1 : pass.stages[index + 1].radix)
        .define("OUTPUTS", stage.outputs)
        .define("KEPT", stage.kept)
        .define("REMAINING", stage.remaining)
        .define("PITCH", stage.pitch)
        .add(embedded::stage_cl);
  }
}

Source pass_source(const FusedLayout& layout, const PassPlan& pass, int earlier, bool searching) {
  const bool is_rows = pass.kind == PassKind::rows;
  const Shape& shape = layout.shape;
  // The others of a first butterfly's inputs lie in the padding.
  const int first_radix = pass.stages.front().radix;
  const int live_inputs =
      searching ? static_cast<int>(divide_up(shape.samples, shape.padded / first_radix)) : first_radix;
  Source source = spectrum_source(pass.group_size(), layout.plan);
  if (searching && pass.kind == PassKind::columns)
    source.add_demodulation(shape).define("LIVE_INPUTS", live_inputs);
  if (searching && is_rows)
    source.define("POWER_COLUMNS", layout.power_columns).define("POWER_PITCH", layout.power_pitch);
  source.define("SEARCHING", searching)
      .define("LENGTH", pass.length)
      .define("EARLIER", earlier)
      .define("THREADS", pass.threads)
      .define("TILE", pass.tile)
      .define("FIRST_RADIX", first_radix)
      .define("FIRST_OUTPUTS", pass.stages.front().outputs)
      .define("LAST_RADIX", pass.stages.back().radix)
      .define("REGISTERS", pass.register_slots())
      .define("SPLIT_EXCHANGE", pass.split_exchange)
      .define("EXCHANGE_SIZE", pass.tile * pass.exchange_points())
      .define("ELEMENT_STEP", is_rows ? 1 : pass.tile)
      .define("SEQUENCE_STEP", is_rows ? pass.exchange_points() : 1)
      .add(embedded::pass_cl)
      .add(is_rows                         ? embedded::rows_cl
           : pass.kind == PassKind::middle ? embedded::middle_cl
                                           : embedded::columns_cl);
  add_stages(source, pass, live_inputs);
  return source;
}

Source screen_source(const FusedLayout& layout) {
  return Source(layout.group_size)
      .add_harmonics(layout.shape, layout.power_rows, layout.power_pitch)
      .define("POWER_COLUMNS", layout.power_columns)
      .define("SPAN", layout.span)
      .define("POOL_STEP", layout.pool_step)
      .define("POOL_WINDOW", layout.pool_step - 1 + layout.span)
      .define("POOL_COLUMNS", FusedLayout::pool_columns)
      .define("POOL_CELLS", FusedLayout::pool_cells)
      .define("CELL_PITCH", layout.cell_pitch)
      .define("SCREEN_TURNS", FusedLayout::screen_turns)
      .add(embedded::pool_cl)
      .add(embedded::screen_cl);
}

Source whitening_source(int group_size, const Shape& shape, std::string_view file) {
  return Source(group_size)
      .define("SAMPLES", shape.samples)
      .define("PADDED", shape.padded)
      .define("BINS", shape.bins())
      .define("WINDOW", shape.window)
      .define("FIRST_BIN", shape.half_window())
      .add(file);
}

}  // namespace

std::vector<Source> fused_sources(const FusedLayout& layout) {
  constexpr int median_group_size = 128;
  std::vector<Source> sources{
      spectrum_source(layout.group_size, layout.plan)
          .add_demodulation(layout.shape)
          .add_harmonics(layout.shape, layout.power_rows, layout.power_pitch)
          .add(embedded::mean_cl),
      screen_source(layout),
      whitening_source(std::min(median_group_size, layout.group_size), layout.shape, embedded::median_cl),
      whitening_source(layout.group_size, layout.shape, embedded::whiten_cl)
          .add(embedded::receipt_cl)
          .add(embedded::inverse_samples_cl)};
  for (const bool searching : {true, false}) {
    int earlier = 1;
    for (const PassPlan& pass : layout.plan.passes) {
      sources.push_back(pass_source(layout, pass, earlier, searching));
      earlier *= pass.length;
    }
  }
  return sources;
}

}  // namespace pulsegrid::opencl
