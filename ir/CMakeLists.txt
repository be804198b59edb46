add_library(tuff_ir STATIC
  analysis.cpp builder.cpp graph.cpp interpreter.cpp number.cpp pipeline.cpp printer.cpp scalar_noise.cpp verifier.cpp
  formulas/spline.cpp passes/cell_tests.cpp passes/dead_code.cpp passes/demand.cpp
  passes/derivative.cpp passes/estimates.cpp
  passes/extract.cpp passes/extrema.cpp passes/fixed_point.cpp passes/fold.cpp passes/guards.cpp
  passes/markers.cpp passes/outline.cpp passes/split_inputs.cpp passes/staging.cpp
  passes/threshold.cpp passes/value_bounds.cpp)
target_link_libraries(tuff_ir PUBLIC tuff_runtime fmt::fmt)
