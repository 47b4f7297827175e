# Builds with the compiler and libraries that prepare.sh puts in $WHEEL_TOOLS, and with nothing of this system's.
set(tools $ENV{WHEEL_TOOLS})
set(CMAKE_C_COMPILER ${tools}/conda/bin/x86_64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${tools}/conda/bin/x86_64-conda-linux-gnu-g++)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

set(CMAKE_FIND_ROOT_PATH ${tools}/extra ${tools}/conda ${tools}/conda/x86_64-conda-linux-gnu/sysroot)
set(CMAKE_PREFIX_PATH ${tools}/extra ${tools}/conda)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()

# The sysroot's kernel headers have neither openat2 nor Landlock, which are tried at run time.
set(CMAKE_CXX_FLAGS_INIT "-isystem ${tools}/kernel")
# Before glibc 2.34 these three are libraries of their own.
set(CMAKE_CXX_STANDARD_LIBRARIES_INIT "-lpthread -ldl -lrt")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "-Wl,--as-needed")
# The libstdc++ of an old system has no C++20.
set(CMAKE_EXE_LINKER_FLAGS_INIT
  "-static-libstdc++ -Wl,--as-needed -L${tools}/conda/lib -Wl,-rpath-link,${tools}/conda/lib:${tools}/extra/lib")
