sibila_layer(session PUBLIC sibila_protocol)
