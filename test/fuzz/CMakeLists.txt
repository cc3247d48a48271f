add_library(fuzz_edits STATIC edits.cc)
target_link_libraries(fuzz_edits PUBLIC paddle_formats)
target_include_directories(fuzz_edits SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
# Coverage of the mutators is no progress.
target_compile_options(fuzz_edits PRIVATE -O1 -fno-sanitize=fuzzer-no-link,undefined)
target_link_options(fuzz_edits INTERFACE -fsanitize=fuzzer)

foreach(fuzzer IN ITEMS json_program legacy_program weights ir_text run)
  add_executable(fuzz_${fuzzer} ${fuzzer}.cc)
  target_link_libraries(fuzz_${fuzzer} PRIVATE fuzz_edits)
endforeach()
target_link_libraries(fuzz_run PRIVATE paddle_engine paddle_emitters)

# The fuzzers spend their time in these. The rest would take far longer to optimise than to run.
foreach(library IN ITEMS paddle_common paddle_ir paddle_shape paddle_formats)
  target_compile_options(${library} PRIVATE -O1)
endforeach()
