#!/usr/bin/env bash
# Fills the folder $WHEEL_TOOLS with what the wheels are built with, unless that is done:
#   conda   a compiler for an old glibc, Qt and most libraries
#   extra   the libraries that conda-forge lacks, or has in no fitting form
#   kernel  this system's kernel headers
#   python  the wheel tools
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
tools=$WHEEL_TOOLS
system_libraries=/usr/lib/x86_64-linux-gnu

# Runs a function, unless it has succeeded with its present text and these files.
once() {
    local recipe
    recipe=$(declare -f "$1" && cat /dev/null "${@:2}")
    [[ ! -f $tools/done/$1 || $(<"$tools/done/$1") != "$recipe" ]] || return 0
    echo "dev: about to ${1//_/ } in $tools" >&2
    "$1"
    echo "$recipe" >"$tools/done/$1"
}

install_the_compiler_and_libraries() {
    micromamba create -y -q -p "$tools/conda" -f "$here/environment.yml" </dev/null
}

install_the_wheel_tools() {
    /usr/bin/python3 -m venv --clear "$tools/python"
    "$tools/python/bin/pip" install -q scikit-build-core build auditwheel patchelf wheel
}

link_system_files() {
    mkdir -p "$tools"/{kernel,extra/include,extra/lib}
    ln -sf /usr/include/{linux,asm-generic,x86_64-linux-gnu/asm} "$tools/kernel"
    # Plain C that needs nothing of a new glibc, as auditwheel confirms.
    ln -sf /usr/include/{csv,md4c,md4c-html}.h "$tools/extra/include"
    cp -P "$system_libraries"/lib{csv,md4c,md4c-html}.so* "$tools/extra/lib"
    # The shared libarchive would bring libxml2 and ICU's 30 MB, for formats that we do not read.
    echo "INPUT(\"$tools/conda/lib/libarchive.a\" -lz -lbz2 -llzma -llz4 -lzstd -lcrypto)" >"$tools/extra/lib/libarchive.so"
}

# With lists of its own, so that it needs neither root nor deb-src lines.
fetch_sources() {
    rm -rf "$tools/sources" && mkdir -p "$tools/sources/lists/partial" && cd "$tools/sources"
    # shellcheck disable=SC2016
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Identifier: Packages' \
        "Origin: $(dpkg-vendor --query Vendor)" | sort -u >sources.list
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update
    "${apt[@]}" source fmtlib qcustomplot
}

# Takes the source package, then options for CMake.
build_library() {
    cmake -S "$tools/sources/$1"-*/ -B "$tools/sources/build-$1" -G Ninja --toolchain "$here/toolchain.cmake" \
        --install-prefix "$tools/extra" -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_BUILD_TYPE=Release "${@:2}"
    cmake --build "$tools/sources/build-$1" --target install
}

# A shared fmt would need a new libstdc++ on the system.
build_fmt() { build_library fmtlib -DFMT_TEST=OFF -DFMT_DOC=OFF -DCMAKE_POSITION_INDEPENDENT_CODE=ON; }

build_qcustomplot() { build_library qcustomplot -DUSE_QT_VERSION=6 "-DCMAKE_CXX_FLAGS_RELEASE=-O1 -DNDEBUG"; }

mkdir -p "$tools/done"
once install_the_compiler_and_libraries "$here/environment.yml"
once install_the_wheel_tools
once link_system_files
once fetch_sources
once build_fmt
[[ ${1:-} == cli ]] || once build_qcustomplot "$here/environment.yml"
