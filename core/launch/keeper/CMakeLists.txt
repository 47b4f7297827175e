add_executable(tensorsleuth-keeper keeper.cpp)
set_target_properties(tensorsleuth-keeper PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${TENSORSLEUTH_LIB_DIR})
