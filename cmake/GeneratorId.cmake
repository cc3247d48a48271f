# Writes to OUTPUT a header with a digest of SOURCES and VERSION.
set(all ${VERSION})
foreach(source IN LISTS SOURCES)
  file(SHA256 ${source} digest)
  string(APPEND all ${digest})
endforeach()
string(SHA256 id "${all}")
file(WRITE ${OUTPUT} "#pragma once\nnamespace pir::cinn {\ninline constexpr char kGeneratorId[] = \"${id}\";\n}\n")
