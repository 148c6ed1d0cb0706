protobuf_generate_cpp(message_sources message_headers messages.proto changes.proto)
add_library(sibila_cluster_messages STATIC ${message_sources})
target_include_directories(sibila_cluster_messages SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(sibila_cluster_messages PUBLIC deps::protobuf)
target_compile_options(sibila_cluster_messages PRIVATE -w)

sibila_layer(cluster PUBLIC sibila_replica sibila_cluster_messages Boost::headers)
