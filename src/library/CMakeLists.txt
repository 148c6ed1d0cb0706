sibila_layer(library PRIVATE sibila_node sibila_client)
