# `cmake --install` gives find_package(PaddleIR). All of it is in the component "cpp".

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# paddle_install(<target> <header>...)
# Exports a library as PaddleIR::<target>. Headers keep their paths from the project's root.
function(paddle_install target)
  target_compile_features(${target} INTERFACE cxx_std_20)
  target_sources(${target} INTERFACE FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR} FILES ${ARGN})
  install(TARGETS ${target} EXPORT PaddleIR
          ARCHIVE COMPONENT cpp
          LIBRARY COMPONENT cpp
          FILE_SET HEADERS COMPONENT cpp
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endfunction()

foreach(layer common ir)
  file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/paddle/${layer}/*.h)
  list(FILTER headers EXCLUDE REGEX "/(flags|logging)\\.h$")  # Those belong to paddle_flags.
  paddle_install(paddle_${layer} ${headers})
endforeach()

# Its headers are C++11, and it needs none of the other libraries.
install(TARGETS paddle_inference EXPORT PaddleIR
        LIBRARY COMPONENT cpp
        FILE_SET HEADERS COMPONENT cpp
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

install(TARGETS paddle_codegen LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT cpp)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/PaddleIR)
install(EXPORT PaddleIR NAMESPACE PaddleIR:: FILE PaddleIRConfig.cmake
        DESTINATION ${package_dir} COMPONENT cpp)
write_basic_package_version_file(PaddleIRConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/PaddleIRConfigVersion.cmake
        DESTINATION ${package_dir} COMPONENT cpp)
