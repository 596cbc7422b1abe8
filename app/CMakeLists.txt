add_executable(asnmf)
asnmf_add_sources(asnmf ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(asnmf PRIVATE asnmf_ui CLI11::CLI11)
target_precompile_headers(asnmf PRIVATE <QtCore> <CLI/CLI.hpp> <span> <stop_token>)
