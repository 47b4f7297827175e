add_library(sleuth_analysis STATIC
  case.cpp cause.cpp comparer.cpp experiment.cpp findings.cpp investigate.cpp lab.cpp memory_factors.cpp notes.cpp
  other_factors.cpp rounding.cpp text_mask.cpp verdict.cpp)
target_link_libraries(sleuth_analysis PUBLIC sleuth_run)
