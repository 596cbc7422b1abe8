# Everything that builds and tests asnmf, from conda-forge. docs/install.md says how to use it.
name: asnmf
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx
  - binutils
  - cmake >=3.25
  - ninja
  - pkg-config
  - qt6-main
  - qt6-charts
  - libgl-devel
  - eigen
  - openblas
  - libhwy
  - liblbfgs
  - tbb-devel
  - libboost-devel
  - cli11
  - xxhash
  - simdjson
  - libarchive
  - libiconv
  - uchardet
  - zlib
  - libparquet >=19
  # For the tests.
  - rapidcheck
  - poppler
  - python
