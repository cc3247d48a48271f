# All three are used as headers only.
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

paddle_library(paddle_formats DEPS paddle_dialect)
target_include_directories(paddle_formats SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR}
                           ${PROTOZERO_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
