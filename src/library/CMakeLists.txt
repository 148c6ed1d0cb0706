sibila_layer(library PRIVATE sibila_node sibila_client)

# What a user links with. It shows the public headers, and nothing of src/.
add_library(sibila_public INTERFACE)
target_include_directories(sibila_public INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_features(sibila_public INTERFACE cxx_std_23)
target_link_libraries(sibila_public INTERFACE $<LINK_ONLY:sibila_library>)
add_library(sibila::sibila ALIAS sibila_public)
