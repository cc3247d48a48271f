file(GLOB cases CONFIGURE_DEPENDS cases/*.pir)
foreach(case IN LISTS cases)
  cmake_path(GET case STEM name)
  add_test(NAME opt.${name}
           COMMAND ${CMAKE_COMMAND} -DTOOL=$<TARGET_FILE:paddle-ir-opt> -DCASE=${case}
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/check.cmake)
endforeach()

add_test(NAME opt.unknown_pass COMMAND paddle-ir-opt --passes=typo -)
set_tests_properties(opt.unknown_pass PROPERTIES PASS_REGULAR_EXPRESSION "typo.*transfer_dtypes")
