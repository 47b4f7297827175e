add_executable(tensorsleuth-unpickle main.cpp
  ../element_types.cpp ../torch/listing.cpp ../torch/pickle.cpp ../torch/plain.cpp
  ../torch/rebuild.cpp ../torch/walk.cpp)
set_target_properties(tensorsleuth-unpickle PROPERTIES UNITY_BUILD ON RUNTIME_OUTPUT_DIRECTORY ${TENSORSLEUTH_LIB_DIR})
target_link_libraries(tensorsleuth-unpickle PRIVATE fmt::fmt)
