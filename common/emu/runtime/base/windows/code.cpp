// Where code is: on the call stack, and in the source.
#include <fcntl.h>
#include <io.h>

#include <cstdio>
#include <string>

#include "../messages.h"
#include "../read_lines.h"
#include "internal.h"

// The build names the one beside the compiler, since an editor seldom puts that folder on PATH.
#ifndef CUDA_EMU_ADDR2LINE
#define CUDA_EMU_ADDR2LINE "addr2line.exe"
#endif

extern "C" IMAGE_DOS_HEADER __ImageBase;  // from the linker

namespace cuda_emu {
namespace {

// The function that probes a large frame has no unwinding table, and pushes two registers.
bool leave_function_without_table(CONTEXT& registers) {
    constexpr int kMostWords = 3;
    for (int word = 0; word < kMostWords; ++word) {
        registers.Rip = *reinterpret_cast<const DWORD64*>(address_from(registers.Rsp));
        registers.Rsp += sizeof(DWORD64);
        if (program_code().holds(address_from(registers.Rip))) return true;
    }
    return false;
}

// Gives the registers of the caller. False if there is none.
bool leave_function(CONTEXT& registers) {
    DWORD64 image = 0;
    RUNTIME_FUNCTION* function = RtlLookupFunctionEntry(registers.Rip, &image, nullptr);
    if (function == nullptr) return leave_function_without_table(registers);
    void* handler_data = nullptr;
    DWORD64 frame = 0;
    RtlVirtualUnwind(UNW_FLAG_NHANDLER, image, registers.Rip, function, &registers, &handler_data,
                     &frame, nullptr);
    return registers.Rip != 0;
}

// Null if it cannot be started. No shell reads the command.
std::FILE* start_program(std::wstring command, const wchar_t* folder) {
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, nullptr, TRUE};
    STARTUPINFOW start{};
    start.cb = sizeof start;
    start.dwFlags = STARTF_USESTDHANDLES;
    HANDLE output = nullptr;
    if (CreatePipe(&output, &start.hStdOutput, &inherited, 0) == 0) return nullptr;
    SetHandleInformation(output, HANDLE_FLAG_INHERIT, 0);
    PROCESS_INFORMATION process{};
    const bool started = CreateProcessW(nullptr, command.data(), nullptr, nullptr, TRUE,
                                        DETACHED_PROCESS, nullptr, folder, &start, &process) != 0;
    CloseHandle(start.hStdOutput);
    if (!started) {
        CloseHandle(output);
        return nullptr;
    }
    CloseHandle(process.hThread);
    CloseHandle(process.hProcess);
    return _fdopen(_open_osfhandle(reinterpret_cast<std::intptr_t>(output), _O_RDONLY), "r");
}

}  // namespace

// The linker puts .text first.
Span program_code() {
    char* image = reinterpret_cast<char*>(&__ImageBase);
    const IMAGE_SECTION_HEADER* text =
        IMAGE_FIRST_SECTION(reinterpret_cast<IMAGE_NT_HEADERS*>(image + __ImageBase.e_lfanew));
    return {image + text->VirtualAddress, text->Misc.VirtualSize};
}

std::string real_runtime_library() { return ""; }

Span shared_library_at(const void* /*address*/) { return {}; }

std::vector<const void*> call_stack() {
    CONTEXT registers;
    RtlCaptureContext(&registers);
    if (interrupted_code != nullptr) registers = *interrupted_code;
    // The first is the address of an instruction, not of the one after it.
    std::vector<const void*> stack = {address_from(registers.Rip) + 1};
    while (stack.size() < kMostFrames && leave_function(registers))
        stack.push_back(address_from(registers.Rip));
    return stack;
}

// addr2line runs in the program's folder, since it cannot read every letter that a path may have.
// Offsets within a section are the same wherever Windows has loaded the program.
std::vector<std::string> run_line_tool(const std::vector<const void*>& return_addresses) {
    std::wstring program(UNICODE_STRING_MAX_CHARS, L'\0');
    program.resize(GetModuleFileNameW(nullptr, program.data(), UNICODE_STRING_MAX_CHARS));
    const std::size_t name = program.rfind(L'\\') + 1;
    std::wstring command =
        L"\"" CUDA_EMU_ADDR2LINE L"\" -a -i -j .text -e \"" + program.substr(name) + L'"';
    const Span code = program_code();
    for (const void* address : return_addresses) {
        const std::string offset =
            format(" 0x%zx", code.holds(address) ? code.offset_of(address) - 1 : code.bytes);
        command.append(offset.begin(), offset.end());
    }
    return read_lines(start_program(command, program.substr(0, name).c_str()), std::fclose);
}

}  // namespace cuda_emu
