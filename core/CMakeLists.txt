# The folders that leave their heavy loops to the engine are optimised only as much as the window, which spares
# much compiling.
add_library(asnmf_documents OBJECT)
add_library(asnmf_core STATIC)
file(GLOB folders CONFIGURE_DEPENDS *)
foreach(folder IN LISTS folders)
  if(folder MATCHES "/(explore|figures|report|stability|study|study_file)$")
    asnmf_add_sources(asnmf_documents ${folder})
  elseif(IS_DIRECTORY ${folder})
    asnmf_add_sources(asnmf_core ${folder})
  endif()
endforeach()

target_include_directories(asnmf_documents PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(asnmf_documents PUBLIC Qt6::Core TBB::tbb PkgConfig::Libraries PRIVATE Boost::headers)
target_precompile_headers(asnmf_documents PRIVATE ${ASNMF_CORE_HEADERS})

target_link_libraries(asnmf_core
  PUBLIC asnmf_documents Qt6::Network Eigen3::Eigen
  PRIVATE Boost::headers Iconv::Iconv simdjson::simdjson ${LBFGS_LIBRARY})
if(Parquet_FOUND)
  target_link_libraries(asnmf_core PUBLIC Parquet::parquet_shared)
  target_compile_definitions(asnmf_core PUBLIC ASNMF_HAS_PARQUET)
endif()
# Eigen hands its matrix products to OpenBLAS, which picks the processor's instruction set at run time.
target_compile_definitions(asnmf_core PUBLIC EIGEN_USE_BLAS)
target_precompile_headers(asnmf_core PRIVATE ${ASNMF_CORE_HEADERS} <tbb/parallel_for.h>)
set_source_files_properties(base/version.cpp PROPERTIES
  COMPILE_DEFINITIONS ASNMF_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON)

set(ASNMF_ENGINE_OPTIMISATION -O2 CACHE STRING "Used in every build type: unoptimised training is unusable")
target_compile_options(asnmf_core PRIVATE ${ASNMF_ENGINE_OPTIMISATION})

# Highway includes these files once for each instruction set, so each must be compiled alone.
file(GLOB vectorised CONFIGURE_DEPENDS kernels/*_simd.cpp)
set_source_files_properties(${vectorised} PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
