sibila_layer(design PUBLIC sibila_base sibila_library PRIVATE sibila_check sibila_cql sibila_tools sibila_types deps::pg_query)
