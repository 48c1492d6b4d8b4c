pulsegrid_add_tests(web_tests
  SOURCES browser.cpp page_test.cpp plot_test.cpp privacy_test.cpp replay_test.cpp reports_test.cpp
  LIBRARIES pulsegrid_plot pulsegrid_views
  PROGRAMS pulsegrid pulsegrid-app pulsegrid-client pulsegrid-server pulsegrid-wrapper)
pulsegrid_embed(web_tests survey.sql)
