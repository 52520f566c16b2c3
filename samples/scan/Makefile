BIN_DIR = ../../bin
CPP_OPTIMIZE = -O1
SANITIZE_ARGS = --size=50003
include ../../common/cuda.mk
