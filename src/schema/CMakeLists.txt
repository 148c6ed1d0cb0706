protobuf_generate_cpp(stored_sources stored_headers stored.proto)
add_library(sibila_schema_stored STATIC ${stored_sources})
target_include_directories(sibila_schema_stored SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(sibila_schema_stored PUBLIC deps::protobuf)
target_compile_options(sibila_schema_stored PRIVATE -w)

sibila_layer(schema PUBLIC sibila_cql sibila_types sibila_ring PRIVATE sibila_schema_stored)
