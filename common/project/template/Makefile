# Every .cu and .cpp file in and below this folder is built. `make help` lists the goals.
# For a library, add a line such as: LDLIBS += -lcublas
include common/cuda.mk
