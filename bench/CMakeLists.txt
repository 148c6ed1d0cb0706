add_executable(train train.cpp)
target_link_libraries(train PRIVATE sibila::sibila fmt::fmt)
