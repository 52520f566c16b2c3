BIN_DIR = ../../bin
include ../../common/cuda.mk
