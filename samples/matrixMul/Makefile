BIN_DIR = ../../bin
SANITIZE_ARGS = --size=132x260x36
include ../../common/cuda.mk
