sibila_layer(ann PUBLIC sibila_base)
target_include_directories(sibila_ann SYSTEM PRIVATE ${SIBILA_HNSWLIB_FOLDER})
