add_library(sleuth_analysis STATIC
  case.cpp cause.cpp comparer.cpp experiment.cpp findings.cpp investigate.cpp lab.cpp memory_factors.cpp notes.cpp
  other_factors.cpp rounding.cpp text_mask.cpp verdict.cpp
  origin.cpp origins/blame.cpp origins/culprit.cpp origins/search.cpp origins/symbols.cpp origins/trail.cpp)
find_library(DW_LIBRARY dw REQUIRED)
target_link_libraries(sleuth_analysis PUBLIC sleuth_run PRIVATE ${DW_LIBRARY})
