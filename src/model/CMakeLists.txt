sibila_layer(model PUBLIC sibila_schema sibila_ann)
