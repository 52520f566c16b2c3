#include <gmock/gmock.h>

#include <random>

#include "../../common/emu/rewriter/rewrite.h"

namespace {

using testing::HasSubstr;

// The rewritten text, or the error.
std::string rewrite(const std::string& source) {
    const std::string text = "# 1 \"a.cu\"\n" + source;
    try {
        return rewriter::rewrite_cuda(text, text);
    } catch (const rewriter::SourceError& error) {
        return error.what();
    }
}

std::string without_spaces(std::string text) {
    text.erase(std::remove(text.begin(), text.end(), ' '), text.end());
    return text;
}

std::string repeated(const std::string& text, int times) {
    std::string all;
    for (int i = 0; i < times; ++i) all += text;
    return all;
}

TEST(Rewriter, FindsTheWholeNameOfAKernel) {
    for (const std::string kernel : {"k", "::a::k", "a::b<c<d>>::k<(1>2)>", "table[i][0]",
                                     "(*pointer)", "o->p.k", "choose(1)", "T::template k<int>"}) {
        EXPECT_THAT(
            without_spaces(rewrite("if (x) " + kernel + "<<<g, b>>>(v);")),
            HasSubstr(without_spaces("if (x) (::cuda_emu::Launch(g, b), " + kernel + "(v));")));
    }
}

TEST(Rewriter, LeavesPlainCppAlone) {
    const std::string source =
        "a<b<c<d>>>(x); operator<< <T>(s); auto r = R\"(<<< \")\"; int n = 1'000; "
        "__attribute__((__noinline__)) void f() { printf(\"__global__\"); }";
    EXPECT_EQ(rewrite(source), "# 1 \"a.cu\"\n" + source);
}

TEST(Rewriter, NamesWhatIsNotSupportedWithItsLine) {
    EXPECT_THAT(rewrite("\n#include <thrust/sort.h>\n"),
                HasSubstr("a.cu:2: error: the CPU emulator does not support Thrust"));
    EXPECT_THAT(rewrite("__global__ void k() {\nasm(\"trap;\"); }"),
                HasSubstr("a.cu:2: error: the CPU emulator does not support inline PTX"));
    EXPECT_THAT(rewrite("__global__ void k() { j<<<1, 1>>>(); }"),
                HasSubstr("dynamic parallelism"));
    EXPECT_THAT(rewrite("cudaTextureObject_t t;"), HasSubstr("textures"));
    EXPECT_THAT(rewrite("void f() { asm(\"nop\"); int texture = 0; }"),
                testing::Not(HasSubstr("error")));
}

TEST(Rewriter, MalformedAndAbsurdSourceGetsAnErrorWithItsPlace) {
    for (const std::string& source :
         {std::string("k<<<1, 1>>>;"), std::string("<<<1, 1>>>();"),
          std::string("void f() { (]; }"), std::string("\"open"), std::string("R\"x(open"),
          std::string("__shared__ ;"), std::string("__global__ () {}"), repeated("(", 1000000),
          repeated("__device__ ", 100000), repeated("<", 100000),
          repeated("a::", 100000) + "k<<<1, 1>>>();",
          "k" + repeated("<<<1, 1>>>()", 100000) + ";"}) {
        EXPECT_THAT(rewrite(source).substr(0, 100), testing::StartsWith("a.cu:1: error: "))
            << source.substr(0, 40);
    }
}

TEST(Rewriter, RandomTokensKeepTheirLinesOrGetAnError) {
    const std::vector<std::string> pieces = {"k",
                                             "k",
                                             "<<<1, 2>>>(x)",
                                             "<<<",
                                             ">>>",
                                             "(a)",
                                             "{}",
                                             "[0]",
                                             "<T>",
                                             "::",
                                             ",",
                                             ";",
                                             ";",
                                             "=",
                                             "\n",
                                             "\n",
                                             "*",
                                             "extern",
                                             "static",
                                             "volatile",
                                             "__global__ void g() {",
                                             "__device__",
                                             "__shared__",
                                             "__host__",
                                             "}",
                                             "printf(\"\")",
                                             "__launch_bounds__(1)",
                                             "while",
                                             "new",
                                             "\"}\""};
    std::mt19937 random(1);
    int rewritten = 0;
    for (int round = 0; round < 20000; ++round) {
        std::string source;
        for (auto count = random() % 14; count > 0; --count)
            source += pieces[random() % pieces.size()] + " ";
        const std::string result = rewrite(source);
        if (rewriter::starts_with(result, "a.cu:")) continue;
        ++rewritten;
        ASSERT_EQ(std::count(result.begin(), result.end(), '\n'),
                  1 + std::count(source.begin(), source.end(), '\n'))
            << source;
    }
    EXPECT_GT(rewritten, 2000);
}

}  // namespace
