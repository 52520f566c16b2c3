#include <gmock/gmock.h>

#include <random>

#include "../../common/emu/nvcc/rewriter/inline_cache.h"
#include "../../common/emu/nvcc/rewriter/rewrite.h"

namespace {

using testing::HasSubstr;

// Joins each line again that was split to keep its columns.
std::string without_markers(std::string text) {
    for (std::size_t at = 0; (at = text.find("\n# ", at)) != std::string::npos;)
        text.erase(at, text.find('\n', at + 1) + 1 - at);
    return text;
}

// The rewritten text, or the error.
std::string rewrite(const std::string& source) {
    const std::string text = "# 1 \"a.cu\"\n" + source;
    try {
        return without_markers(rewriter::rewrite_cuda(text, text));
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

TEST(Rewriter, PairsTheBodiesOfAFileThatIsIncludedTwice) {
    const auto included = [](const std::string& name, const std::string& value) {
        return "# 1 \"each.h\"\nint " + name + "() { return " + value +
               "; }\n# 9 \"a.cu\"\nvoid f() {}\n";
    };
    const std::string host = included("first", "1") + included("second", "2");
    EXPECT_THAT(without_spaces(without_markers(rewriter::rewrite_cuda(
                    included("first", "7") + included("second", "8"), host))),
                testing::AllOf(HasSubstr("first(){return1;}"), HasSubstr("second(){return2;}")));
    EXPECT_THAT(rewriter::rewrite_cuda(included("first", "1"), host), HasSubstr("return 1;"));
}

TEST(Rewriter, FindsTheWholeNameOfAKernel) {
    for (const std::string kernel : {"k", "::a::k", "a::b<c<d>>::k<(1>2)>", "table[i][0]",
                                     "(*pointer)", "o->p.k", "choose(1)", "T::template k<int>"}) {
        EXPECT_THAT(
            without_spaces(rewrite("if (x) " + kernel + "<<<g, b>>>(v);")),
            HasSubstr(without_spaces("if (x) (::cuda_emu::Launch(g, b), " + kernel + "(v));")));
    }
}

TEST(Rewriter, GivesAKernelItsOwnTypeAndAddress) {
    const std::pair<std::string, std::string> heads[] = {
        {"__global__ void k()", "void(), &k,"},
        {"__global__ void a::k(const T, unsigned long, struct S*, A<1, B<2>>, n::T* const)",
         "void(const T, unsigned long, struct S*, A<1, B<2>>, n::T* const), &k,"},
        {"__global__ void k(T a[][2], int (*b)(int c), typename T::U c, int T::*d, decltype(a) e)",
         "void(decltype(a), decltype(b), decltype(c), decltype(d), decltype(e)), &k,"},
        {"__global__ void k(int a = 1 << 2, bool b = x < y, int c = f<1, 2>())",
         "void(decltype(a), decltype(b), decltype(c)), &k,"},
        {"__global__ void k(int* k)", "void(decltype(cuda_emu_namesake)), &k,"},
        {"template <> __global__ void k<int>(int)", "void(int), &k<int>,"},
        {"template <class T, size_t N = (2 > 1), template <class> class C = A<B>::C> __global__ "
         "void k()",
         "&k<T, N, C>,"},
        {"template <bool B = 1 < 2> __global__ void k()", "&k<B>,"},
        {"template <typename... A, typename... B> __global__ void k(T<A...>, B... b)",
         "void(T<A...>, decltype(b)...), &k<A...>,"},
        {"template <size_t, typename = void> __global__ void k()", "&k<cuda_emu_2, cuda_emu_4>,"}};
    for (const auto& [head, entry] : heads)
        EXPECT_THAT(without_spaces(rewrite(head + " {}")), HasSubstr(without_spaces(entry)));
}

TEST(Rewriter, LeavesPlainCppAlone) {
    const std::string source =
        "a<b<c<d>>>(x); operator<< <T>(s); auto r = R\"(<<< \")\"; int n = 1'000; "
        "__attribute__((__noinline__)) void f() { printf(\"__global__\"); }";
    EXPECT_EQ(rewrite(source), "# 1 \"a.cu\"\n" + source);
}

TEST(Rewriter, KeepsTheLineAndColumnOfWhatFollowsAnEdit) {
    const std::string line = "__global__ void k() { for (;;) if (a) slip(); }";
    const std::string text = "# 7 \"a.cu\"\n" + line + "\n";
    EXPECT_THAT(rewriter::rewrite_cuda(text, text),
                HasSubstr("\n# 7 \"a.cu\"\n" + std::string(line.find("slip"), ' ') + "slip();"));
}

TEST(Rewriter, MarksLoopsAndBranchesWhateverTheirShape) {
    const auto marked = [](const std::string& body) {
        std::string text = without_spaces(rewrite("__device__ void f() { " + body + " }"));
        const std::string scope = "ControlFlowMark::";
        for (const char* noise : {"const::cuda_emu::MarkedLoop", "::cuda_emu::mark_control_flow"}) {
            for (std::size_t at = 0; (at = text.find(noise)) != std::string::npos;)
                text.erase(at, text.find(scope, at) + scope.size() - at).insert(at, "(");
        }
        return text.substr(text.find('{'));
    };
    EXPECT_EQ(marked("if (a) x(); else if (b) return; else y();"),
              "{if(a){(branch);x();}elseif(b)return;else{(branch);y();}}");
    EXPECT_EQ(marked("while (a) if (b) x(); else y();"),
              "{{(enter_loop);while(a){(iteration);if(b){(branch);x();}else{(branch);y();}}}}");
    EXPECT_EQ(marked("do x(); while (a);"), "{{(enter_loop);do{(iteration);x();}while(a);}}");
    EXPECT_THAT(marked("for (int i = 0; i < 4; ++i) x();"), HasSubstr("enter_unrolled_loop"));
    EXPECT_THAT(marked("for (int i = 0; i < n; ++i) x();"), HasSubstr("enter_loop"));
    for (const std::string body : {"do {} while (0);", "goto in; for (;;) { in: x(); }",
                                   "switch (a) { do { case 1: x(); } while (b); }"})
        EXPECT_EQ(marked(body), without_spaces("{" + body + "}"));
    EXPECT_THAT(rewrite("__device__ constexpr int f() { for (;;) x(); }"),
                testing::Not(HasSubstr("cuda_emu")));
}

TEST(Rewriter, CountsOnlyTheRecursiveCallsThatNvccCannotMakeALoopOf) {
    const auto keeps = [](const std::string& body) {
        const std::string text = rewrite("__device__ T f(int* p) { " + body + " }");
        return sys::between(text, "cuda_emu_frame.keep(", ")");
    };
    for (const char* body : {"f(p); f(p);", "f(p); *p = 1;", "return p[0] = f(p);",
                             "return f(p) % 3;", "int own[2]; return f(own);",
                             "while (*p) if (p[1]) f(p);", "if (f(p)) return 1; return f(p);"})
        EXPECT_EQ(keeps(body), "true") << body;
    for (const char* body :
         {"*p = 1; return f(p);", "return *p ? f(p) : f(p + 1);", "if (*p) f(p); else f(p + 1);",
          "if (*p) { f(p); return 0; } *p = 1;", "int r = f(p); return r;",
          "int own[2]; return f(p + own[0]);", "while (*p) return f(p);",
          "switch (*p) { case 1: f(p); break; default: *p = 1; }", "do { f(p); } while (0);"})
        EXPECT_EQ(keeps(body), "") << body;
    EXPECT_THAT(keeps("int r = f(p); return 2 * r;"), HasSubstr("kKeepsOrder"));
}

TEST(Rewriter, TakesNoOverloadOrTemplateForRecursion) {
    for (const char* source :
         {"__device__ float f(float x); __device__ float f(float2 x) { return f(x.x) + f(x.y); }",
          "template <int N> __device__ void f(int* p) { f<N - 1>(p); p[N] = 1; }",
          "template <class... T> __device__ float f(int a, T... b) { return a * f(b...); }"})
        EXPECT_THAT(rewrite(source), testing::Not(HasSubstr("StackFrame"))) << source;
}

TEST(Rewriter, NamesWhatIsNotSupportedWithItsLine) {
    EXPECT_THAT(
        rewrite("__global__ void\n__cluster_dims__(2, 1, 1) k() {}"),
        HasSubstr("a.cu:2: error: the CPU emulator does not support thread block clusters"));
    EXPECT_THAT(rewrite("__global__ void k() { j<<<1, 1>>>();\ncudaDeviceSynchronize(); }"),
                HasSubstr("a.cu:2: error: CUDA 12 removed cudaDeviceSynchronize() from kernels"));
    EXPECT_THAT(rewrite("__host__ __device__ void f() { cudaDeviceSynchronize(); }"),
                testing::Not(HasSubstr("error")));
    EXPECT_THAT(rewrite("void f() { asm(\"nop\"); }"), testing::Not(HasSubstr("error")));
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
    const std::vector<std::string> pieces = {
        "k",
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
        "template <int, class T = a<b>> __global__ void k(T k, int) {",
        "__device__",
        "__shared__",
        "__host__",
        "}",
        "printf(\"\")",
        "__launch_bounds__(1)",
        "while",
        "if (a)",
        "else",
        "do",
        "for (;;)",
        "[=] {",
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

// How often a shared library's code asks for the table, on the path where both of two tests pass.
TEST(InlineCache, ALibraryAsksForItsTableAgainOnlyWhereItMayBeLost) {
    const auto asks = [](const std::string& between) {
        const std::string hook = "\tcall\t__tsan_read4@PLT\n";
        const std::string edited = rewriter::add_inline_cache("f:\n" + hook + between + hook, true);
        int count = 0;
        for (std::size_t at = 0; (at = edited.find("@gottpoff", at + 1)) != std::string::npos;)
            ++count;
        return count - 2;  // each call of a hook has one after it
    };
    EXPECT_EQ(asks(".LVL3:\n\t.loc 1 2\n\tmovq %r12, %rdi\n\tje .L9\n.LBB7:\n"), 1);
    for (const char* loses :
         {".L5:\n", ".LBB0_1:\n", "g:\n", "\tcall\tg\n", "\tmovl $1, %r10d\n", "#APP\n"})
        EXPECT_EQ(asks(loses), 2) << loses;
}
