cmake_minimum_required(VERSION 3.24)
project(reversal LANGUAGES CXX CUDA)
find_package(GTest REQUIRED)

add_executable(tests tests.cu)
target_link_libraries(tests PRIVATE GTest::gtest_main)

enable_testing()
add_test(NAME tests COMMAND tests)
