add_library(sleuth_tensor STATIC blob.cpp compare.cpp dtype.cpp element_set.cpp shape.cpp sparse.cpp tensor_value.cpp)
target_link_libraries(sleuth_tensor PUBLIC fmt::fmt)
