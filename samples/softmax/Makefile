CPP_OPTIMIZE = -O1
SANITIZE_ARGS = --size=6x50257
include ../sample.mk
