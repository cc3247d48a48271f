# Compiler settings that every target shares.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# The hot loops are generated at run time, so -O3 would buy only build time.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-sign-compare
                    -ffunction-sections -fdata-sections -fno-semantic-interposition)
add_link_options(LINKER:--gc-sections LINKER:--as-needed)

set(PADDLE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
if(PADDLE_SANITIZE)
  add_compile_options(-fsanitize=${PADDLE_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${PADDLE_SANITIZE})
endif()

if(PADDLE_BUILD_FUZZERS)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()
