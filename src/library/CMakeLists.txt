sibila_layer(library PRIVATE sibila_node sibila_client)
add_library(sibila::sibila ALIAS sibila_library)
