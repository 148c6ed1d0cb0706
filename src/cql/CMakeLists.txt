sibila_layer(cql PUBLIC sibila_types)
