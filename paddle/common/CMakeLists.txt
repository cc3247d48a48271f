paddle_library(paddle_common)

# Flags and logging are a library of their own, so that libpaddle_ir needs neither gflags nor glog.
get_target_property(sources paddle_common SOURCES)
list(FILTER sources EXCLUDE REGEX "/(flags|logging)\\.cc$")
set_target_properties(paddle_common PROPERTIES SOURCES "${sources}")

# Both are linked dynamically: a second copy of either, in one process, makes it exit. Their own
# CMake packages are not used, since glog's adds libunwind, which takes over C++ exceptions.
find_library(GFLAGS_LIBRARY libgflags.so REQUIRED)
find_library(GLOG_LIBRARY libglog.so REQUIRED)
add_library(paddle_flags STATIC flags.cc logging.cc)
target_link_libraries(paddle_flags PUBLIC paddle_common PRIVATE ${GLOG_LIBRARY} ${GFLAGS_LIBRARY})
