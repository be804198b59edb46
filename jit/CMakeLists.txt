add_library(tuff_jit STATIC
  codegen.cpp compiled_program.cpp function.cpp interpolation.cpp kernel_cache.cpp layer_view.cpp level_patch.cpp
  linkage.cpp object_code.cpp optimiser.cpp perlin.cpp run_order.cpp runs.cpp search.cpp simplex.cpp spline.cpp
  stage_emitter.cpp step_buffers.cpp steps.cpp target.cpp value.cpp
  gpu/kernels.cpp gpu/launch_view.cpp gpu/thread_code.cpp)
target_include_directories(tuff_jit SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(tuff_jit PUBLIC tuff_ir PRIVATE LLVM)
# The time goes into LLVM itself, so optimising the code that calls it would only slow the build.
target_compile_options(tuff_jit PRIVATE $<$<CONFIG:Release>:-O1>)

add_subdirectory(aot)
