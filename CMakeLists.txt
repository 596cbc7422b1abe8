cmake_minimum_required(VERSION 3.25)
project(asnmf VERSION 1.7.0 LANGUAGES CXX
        DESCRIPTION "Compare recommenders and the stability of non-negative matrix factorisation")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Wshadow -Wnon-virtual-dtor)
# oneTBB has a member called emit, so Qt's keywords are spelt Q_EMIT, Q_SIGNALS and Q_SLOTS.
add_compile_definitions(QT_NO_KEYWORDS)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Widgets Charts Svg Network Test)
# Eigen's package file takes a least version to rule out the next major one, and 3.4 and 5 both serve.
find_package(Eigen3 REQUIRED NO_MODULE)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "asnmf needs Eigen 3.4 or later, and found ${Eigen3_VERSION}.")
endif()
find_package(TBB REQUIRED)
find_package(Boost REQUIRED CONFIG)
find_package(Iconv REQUIRED)
find_package(Parquet QUIET)
if(Parquet_FOUND AND Parquet_VERSION VERSION_LESS 19)
  message(WARNING "asnmf needs Apache Arrow 19 or later to read Parquet, and found ${Parquet_VERSION}.")
  set(Parquet_FOUND FALSE)
endif()
message(STATUS "Reading Parquet through Apache Arrow: ${Parquet_FOUND}")
find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(simdjson REQUIRED)
pkg_check_modules(Libraries REQUIRED IMPORTED_TARGET libhwy libxxhash libarchive uchardet zlib openblas)
find_library(LBFGS_LIBRARY lbfgs REQUIRED)

# Adds every source below a folder, so that a new file needs no line here. A unity build reads each folder as one
# translation unit, which instantiates Qt's templates once a folder instead of once a file.
function(asnmf_add_sources target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH parent)
    cmake_path(RELATIVE_PATH parent BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${parent} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  # CMake 3.25 otherwise does not run moc for a header that is new since the last build.
  file(REMOVE ${CMAKE_CURRENT_BINARY_DIR}/${target}_autogen/timestamp)
endfunction()

# Only what most files include: GCC instantiates the templates of a precompiled header again in every unit.
set(ASNMF_CORE_HEADERS <algorithm> <cmath> <functional> <map> <memory> <mutex> <numeric> <optional> <set> <span>
    <stop_token> <variant> <vector> <QDir> <QMap> <QRegularExpression> <QStringList> <QVariant>)
set(ASNMF_UI_HEADERS ${ASNMF_CORE_HEADERS} <QBoxLayout> <QComboBox> <QLabel> <QPainter> <QPushButton> <QWidget>)

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
add_subdirectory(resources)

option(BUILD_TESTING "Build the tests and benchmarks" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
