// Matrices whose type is known only when the program runs. A template for each mix of the types of
// six matrices would take far too long to compile.
#pragma once

#include <cstdint>

#include "../../../library_types.h"
#include "../../fp8_formats.h"
#include "../operands.h"

namespace cuda_emu::cublas::lt {

// A cudaDataType, or any other number that a program has set in place of one.
using Type = std::int64_t;

inline bool is_fp8(Type type) { return type == CUDA_R_8F_E4M3 || type == CUDA_R_8F_E5M2; }
inline bool is_half(Type type) { return type == CUDA_R_16F || type == CUDA_R_16BF; }
inline Index bytes_in(Type type) {
    return type == CUDA_R_64F ? 8 : type == CUDA_R_32F ? 4 : is_half(type) ? 2 : 1;
}

template <typename T>
CUDA_EMU_INLINE T& element_at(char& first_byte) {
    return *reinterpret_cast<T*>(&first_byte);
}

struct Elements {
    View<char> first_bytes;
    Type type;
    Index rows = first_bytes.rows, columns = first_bytes.columns;

    const Operand& memory() const { return first_bytes.memory; }
    Elements transposed() const { return {first_bytes.transposed(), type}; }

    CUDA_EMU_UNHOOKED double operator()(Index row, Index column = 0) const {
        char& at = first_bytes(row, column);
        switch (type) {
            case CUDA_R_32F: return element_at<float>(at);
            case CUDA_R_64F: return element_at<double>(at);
            case CUDA_R_16F: return halves::Fp16::to_float(element_at<unsigned short>(at));
            case CUDA_R_16BF: return halves::Bf16::to_float(element_at<unsigned short>(at));
            case CUDA_R_8F_E4M3: return fp8::E4M3::to_float(element_at<unsigned char>(at));
            default: return fp8::E5M2::to_float(element_at<unsigned char>(at));
        }
    }

    // A GPU has a float in hand, so what is a tie only as a float must round as a tie.
    CUDA_EMU_UNHOOKED void set(Index row, Index column, double wide) const {
        char& at = first_bytes(row, column);
        const auto x = static_cast<float>(wide);
        switch (type) {
            case CUDA_R_32F: element_at<float>(at) = x; break;
            case CUDA_R_64F: element_at<double>(at) = wide; break;
            case CUDA_R_16F: element_at<unsigned short>(at) = halves::Fp16::round(x); break;
            case CUDA_R_16BF: element_at<unsigned short>(at) = halves::Bf16::round(x); break;
            case CUDA_R_8F_E4M3: element_at<unsigned char>(at) = fp8::E4M3::round(x, true); break;
            default: element_at<unsigned char>(at) = fp8::E5M2::round(x, true);
        }
    }
};

// The matrices of a batch, as the product uses them: after any transposition.
struct Batch {
    Type type = CUDA_R_32F;
    Index rows = 0, columns = 0;
    bool is_by_rows = false;  // the elements of a row are neighbours in memory
    Index leading_dimension = 0;
    Index stride = 0;

    Index stored_rows() const { return is_by_rows ? columns : rows; }

    Elements at(const char* name, const void* address, Index index) const {
        const Index bytes = bytes_in(type);
        char* first = static_cast<char*>(const_cast<void*>(address));
        View<char> view =
            matrix(name, first != nullptr ? first + index * stride * bytes : nullptr, rows, columns,
                   leading_dimension, is_by_rows ? CUBLAS_OP_T : CUBLAS_OP_N);
        view.memory.element_bytes = size_of(bytes);
        view.row_step *= bytes;
        view.column_step *= bytes;
        return {view, type};
    }
};

}  // namespace cuda_emu::cublas::lt
