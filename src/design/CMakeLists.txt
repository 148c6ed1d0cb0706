sibila_layer(design PUBLIC sibila_base PRIVATE sibila_check sibila_cql sibila_types deps::pg_query)
