# paddle_library(<name> [DEPS <target>...] [PRIVATE_DEPS <target>...])
# A static library of every .cc file under the current folder.
function(paddle_library name)
  cmake_parse_arguments(ARG "" "" "DEPS;PRIVATE_DEPS" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(${name} PUBLIC ${ARG_DEPS} PRIVATE ${ARG_PRIVATE_DEPS})
endfunction()

# paddle_loads_codegen(<shared library or module>)
# Puts a link to libpaddle_codegen.so beside it, where it will look.
function(paddle_loads_codegen target)
  add_dependencies(${target} paddle_codegen)
  add_custom_command(TARGET ${target} POST_BUILD
                     COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:paddle_codegen>
                             $<TARGET_FILE_DIR:${target}>/$<TARGET_FILE_NAME:paddle_codegen>)
endfunction()

# paddle_test(<name> <dependency>...)
# One GoogleTest program of every .cc file in the current folder.
function(paddle_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_executable(${name} ${sources})
  target_compile_options(${name} PRIVATE -O0)  # Tests take longer to optimise than to run.
  if(paddle_engine IN_LIST ARGN)
    target_link_libraries(${name} PRIVATE paddle_emitters)
  endif()
  target_link_libraries(${name} PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

# paddle_example_test(<name> <folder in examples> <program> [<argument>])
# Builds an example against the installed project, and compares what it prints with its
# expected_output.txt.
function(paddle_example_test name folder program)
  if(PADDLE_SANITIZE)
    set(flags -fsanitize=${PADDLE_SANITIZE})
  endif()
  add_test(NAME ${name}
           COMMAND ${CMAKE_COMMAND} -DEXAMPLE=${PROJECT_SOURCE_DIR}/examples/${folder}
                   -DPROGRAM=${program} -DARGUMENT=${ARGN} -DBUILD_DIR=${PROJECT_BINARY_DIR}
                   -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER} -DFLAGS=${flags}
                   -P ${PROJECT_SOURCE_DIR}/cmake/RunInstalledExample.cmake)
endfunction()

# paddle_docs_test(<page in docs> <pattern>...)
# Checks that the page's examples are excerpts of the files that match.
function(paddle_docs_test page)
  add_test(NAME docs.${page}
           COMMAND ${CMAKE_COMMAND} -DPAGE=docs/${page}.md "-DSOURCES=${ARGN}"
                   -P cmake/CheckDocsExamples.cmake
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()
