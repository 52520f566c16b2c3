BIN_DIR = ../../bin
SANITIZE_ARGS = --size=2200007
include ../../common/cuda.mk
