sibila_layer(store PUBLIC sibila_disk sibila_model Boost::headers PRIVATE deps::compression)
