BIN_DIR = ../../bin
SANITIZE_ARGS = --size=260x132
include ../../common/cuda.mk
