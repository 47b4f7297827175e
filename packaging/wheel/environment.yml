# What `./dev wheel` builds with. The sysroot sets the oldest glibc that the wheels run on.
channels: [conda-forge]
dependencies:
  - sysroot_linux-64=2.28
  - gxx_impl_linux-64=14
  - cli11
  - nlohmann_json
  - utfcpp
  - xxhash
  - valgrind
  - elfutils
  - expat
  - libzip
  - zlib
  - bzip2
  - liblzma-devel
  - libarchive
  - lz4-c
  - zstd
  - qt6-main=6.8
  - libgl-devel
