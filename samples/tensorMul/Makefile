BIN_DIR = ../../bin
CPP_OPTIMIZE = -O1
SAMPLE_NEEDS = specific-sm_90a
SANITIZE_ARGS = --size=260x520x330
include ../../common/cuda.mk
