sibila_layer(replica PUBLIC sibila_model sibila_store)
