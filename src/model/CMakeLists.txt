sibila_layer(model PUBLIC sibila_schema)
