BIN_DIR = ../../bin
CPP_OPTIMIZE = -O1
SANITIZE_ARGS = --size=1100003
include ../../common/cuda.mk
