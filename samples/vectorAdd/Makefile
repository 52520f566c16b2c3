BIN_DIR = ../../bin
SANITIZE_ARGS = --size=100003
include ../../common/cuda.mk
