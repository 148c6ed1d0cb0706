sibila_layer(check PUBLIC sibila_query)
