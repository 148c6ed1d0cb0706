add_executable(rocksdb_floor rocksdb_floor.cpp)
target_link_libraries(rocksdb_floor PRIVATE sibila_tools deps::rocksdb)
sibila_program(rocksdb_floor)
