BIN_DIR = ../../bin
HOST_ONLY = 1
override CXXFLAGS += -O0  # it is built when someone is waiting for an answer, and computes nothing
include ../../common/cuda.mk
