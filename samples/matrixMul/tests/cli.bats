# What is particular to matrixMul. `make check` runs this.
load ../../../tests/helpers

@test "matrixMul is right at awkward sizes" { right_for matrixMul 1 33 7x13x5 1x1x101 65x129x9 5x4x4 68x132x36 260x260x20 257x131x33; }
