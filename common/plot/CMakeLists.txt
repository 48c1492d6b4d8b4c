add_library(pulsegrid_plot STATIC axis.cpp html.cpp plot.cpp)
pulsegrid_embed(pulsegrid_plot palette.css plot.css)
target_link_libraries(pulsegrid_plot PUBLIC pulsegrid_common)
