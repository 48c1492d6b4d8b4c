add_library(pulsegrid_kernels INTERFACE)
pulsegrid_embed(pulsegrid_kernels
  columns.cl
  demodulation.cl
  harmonics.cl
  mean.cl
  median.cl
  middle.cl
  pass.cl
  plain.cl
  pool.cl
  prelude.cl
  rows.cl
  screen.cl
  spectrum.cl
  stage.cl
  whiten.cl)
