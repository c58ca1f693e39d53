# Everything that building and running sbstlab needs, without root. See docs/cluster.md.
name: sbstlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cmake>=3.25
  - ninja
  # For subjects that are whole programs
  - make
  - patch
  - curl
  - xz
  - m4
  # Of the same age as LLVM 19, whose headers it compiles.
  - gcc_linux-64=14
  - gxx_linux-64=14
  # Programs built against this glibc run on RHEL 8 and later.
  - sysroot_linux-64=2.28
  - clang=19
  - clangdev=19
  - llvmdev=19
  - compiler-rt=19
  - openmpi=4.1
  - hdf5=*=nompi*
  - tbb-devel
  - libboost-devel
  - yaml-cpp
  - fmt
  - nlohmann_json
  - xxhash
  - libseccomp
  - coin-or-cbc
  - pkg-config
  - pugixml
  - libarchive
  - libsqlite
  - zlib
  - gnuplot
  # For Chinese, Japanese or Korean labels in PDF figures, add font-ttf-noto-cjk (180 MB).
