#   cmake -S . -B build -Dhalprof_DIR="$(node -p "require('halprof/paths').cmakeDir")"
#   cmake --build build
cmake_minimum_required(VERSION 3.16)
project(halprof_examples C CXX)

find_package(halprof REQUIRED)
find_package(Threads REQUIRED)

add_executable(runtime runtime.cc)
target_link_libraries(runtime PRIVATE halprof::halprof Threads::Threads)

add_executable(server server.c)
target_link_libraries(server PRIVATE halprof::halprof)
set_target_properties(server PROPERTIES C_STANDARD 99)
