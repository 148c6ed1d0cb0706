sibila_layer(node PUBLIC sibila_views sibila_net sibila_session PRIVATE sibila_upgrade)
target_compile_definitions(sibila_node PRIVATE SIBILA_VERSION="${PROJECT_VERSION}")
