// Writes preprocessed source to standard output as C++ for the emulator. compile.sh calls it.
//
//     rewriter --cuda DEVICE.ii HOST.ii    a .cu file, preprocessed with and without __CUDA_ARCH__
//     rewriter --cpp FILE.ii               a C++ file
//     rewriter --headers FILE.ii           only names an unsupported header, if there is one
//     rewriter --assembly FILE.s           what the compiler made of a .cu file, for x86-64
#include <cstdio>
#include <exception>
#include <string>

#include "inline_windows.h"
#include "rewrite.h"

namespace {

std::string read_whole(const char* path) {
    std::FILE* file = std::fopen(path, "rb");
    if (file == nullptr) throw std::runtime_error(std::string("cannot read ") + path);
    std::string text;
    char chunk[1U << 16U];
    while (std::feof(file) == 0 && std::ferror(file) == 0)
        text.append(chunk, std::fread(chunk, 1, sizeof chunk, file));
    const bool failed = std::ferror(file) != 0;
    std::fclose(file);
    if (failed) throw std::runtime_error(std::string("cannot read ") + path);
    return text;
}

std::string rewrite(int argc, char** argv) {
    const std::string mode = argc > 1 ? argv[1] : "";
    if (mode == "--cuda" && argc == 4)
        return rewriter::rewrite_cuda(read_whole(argv[2]), read_whole(argv[3]));
    if (mode == "--cpp" && argc == 3) return rewriter::rewrite_cpp(read_whole(argv[2]));
    if (mode == "--assembly" && argc == 3) return rewriter::inline_windows(read_whole(argv[2]));
    if (mode == "--headers" && argc == 3) {
        rewriter::refuse_unsupported_headers(rewriter::Lexer(read_whole(argv[2])).read());
        return "";
    }
    throw std::runtime_error(
        "usage: rewriter --cuda DEVICE.ii HOST.ii | --cpp FILE.ii | --headers FILE.ii | --assembly "
        "FILE.s");
}

}  // namespace

int main(int argc, char** argv) {
    try {
        const std::string text = rewrite(argc, argv);
        if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() ||
            std::fflush(stdout) != 0) {
            throw std::runtime_error("cannot write the rewritten source: the disk may be full");
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
