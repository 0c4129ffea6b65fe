# What is installed. The component `treefold` is the command with all that a C++ program, a shell or an editor needs,
# and the component `python` is the content of a wheel.
include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME treefold)

# All layers in one library. Its headers need the standard library alone, so a user finds no other package.
file(GLOB layers RELATIVE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/*)
list(TRANSFORM layers PREPEND treefold_)
add_library(treefold SHARED ${PROJECT_BINARY_DIR}/precompiled.cpp)
add_library(Treefold::treefold ALIAS treefold)
target_link_libraries(treefold PRIVATE ${layers})
target_include_directories(treefold INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(treefold INTERFACE cxx_std_20)
list(JOIN layers "," whole_layers)
set_target_properties(treefold PROPERTIES
  LINK_LIBRARY_OVERRIDE WHOLE_ARCHIVE,${whole_layers}
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

set(completions ${PROJECT_BINARY_DIR}/completions)
file(MAKE_DIRECTORY ${completions})
add_custom_command(OUTPUT ${completions}/bash ${completions}/zsh ${completions}/fish
  COMMAND treefold_cli completions bash > ${completions}/bash
  COMMAND treefold_cli completions zsh > ${completions}/zsh
  COMMAND treefold_cli completions fish > ${completions}/fish
  DEPENDS treefold_cli)
add_custom_target(treefold_installed ALL DEPENDS treefold ${completions}/bash)

# A program written for an earlier release compiles with this one.
write_basic_package_version_file(TreefoldConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

install(TARGETS treefold_cli RUNTIME DESTINATION bin)
install(TARGETS treefold EXPORT Treefold LIBRARY DESTINATION lib)
install(DIRECTORY include/treefold DESTINATION include)
install(EXPORT Treefold NAMESPACE Treefold:: FILE TreefoldConfig.cmake DESTINATION lib/cmake/Treefold)
install(FILES ${PROJECT_BINARY_DIR}/TreefoldConfigVersion.cmake DESTINATION lib/cmake/Treefold)
install(FILES ${completions}/bash DESTINATION share/bash-completion/completions RENAME treefold)
install(FILES ${completions}/zsh DESTINATION share/zsh/site-functions RENAME _treefold)
install(FILES ${completions}/fish DESTINATION share/fish/vendor_completions.d RENAME treefold.fish)
install(FILES schema/mapping.schema.json DESTINATION share/treefold)

# scikit-build-core adds the Python files.
if(SKBUILD)
  install(TARGETS treefold_python LIBRARY DESTINATION treefold COMPONENT python)
  install(TARGETS treefold_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()
