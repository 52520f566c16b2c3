CPP_OPTIMIZE = -O1
SANITIZE_ARGS = --size=300x131 --filter=11
include ../sample.mk
