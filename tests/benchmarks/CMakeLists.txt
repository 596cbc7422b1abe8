# Measurements, not tests: CTest does not run them, and only the target `benchmarks` builds them.
add_custom_target(benchmarks)

function(asnmf_add_benchmark name library)
  add_executable(benchmark_${name} EXCLUDE_FROM_ALL ${name}.cpp ${ARGN})
  target_link_libraries(benchmark_${name} PRIVATE ${library})
  target_compile_options(benchmark_${name} PRIVATE ${ASNMF_ENGINE_OPTIMISATION})
  set_target_properties(benchmark_${name} PROPERTIES UNITY_BUILD OFF)
  add_dependencies(benchmarks benchmark_${name})
endfunction()

asnmf_add_benchmark(speed asnmf_core peer_runner.cpp)
target_compile_definitions(benchmark_speed PRIVATE ASNMF_BENCHMARK_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
asnmf_add_benchmark(parts asnmf_core)
asnmf_add_benchmark(scaling asnmf_core)
asnmf_add_benchmark(stop asnmf_core)
asnmf_add_benchmark(window "asnmf_ui;Qt6::Test")
