// The steps that build the emulator's toolkit.
#include "emulator.h"

#include <list>
#include <stdexcept>

#include "../checksum.h"
#include "../commands.h"
#include "../lock.h"
#include "request.h"

namespace tool {
namespace {

// One file of the toolkit, and the command that makes it, but for its -o.
struct EmulatorFile {
    std::string path;
    Words command;
};

EmulatorFile emulator_program(const EmulatorBuild& build, const char* source, const char* name) {
    Words command = build.native_compiler;
    append(command, {"-Og", "-DCUDA_EMU_VERSION=\"" + version_of_kit(build.kit) + "\"",
                     build.kit + "/emu/" + source + "/main.cpp"});
    if (kOnWindows) command.push_back("-static");
    append(command, static_runtime_options(command[0]));
    return {build.folder + "/bin/" + name + kExe, command};
}

EmulatorFile runtime_object(const EmulatorBuild& build, const std::string& name,
                            const char* options) {
    Words command = {build.compiler[0]};
    append(command, split(options, ' '));
    command.insert(command.end(), build.compiler.begin() + 1, build.compiler.end());
    // It is a shared library too. runtime/base/per_thread.h says why the model matters.
    if (starts_with(build.os, "linux"))
        append(command, {"-fPIC", "-fno-semantic-interposition", "-ftls-model=initial-exec"});
    // Switching between threads' stacks would break a shadow stack. An object that is not marked as
    // safe for one keeps it off in the whole program.
    if (starts_with(build.os, "linux")) command.push_back("-fcf-protection=none");
    if (!build.addr2line.empty())
        command.push_back("-DCUDA_EMU_ADDR2LINE=\"" + build.addr2line + "\"");
    append(command, {"-c", build.kit + "/emu/runtime/" + name + ".cpp"});
    return {build.folder + "/lib64/runtime/" + name + ".o", command};
}

// Makes files side by side. None gets its name until it is whole.
class EmulatorJobs {
  public:
    explicit EmulatorJobs(const EmulatorBuild& build) : is_verbose_(build.is_verbose) {}

    void start(EmulatorFile file) {
        if (!make_folders(folder_of(file.path)))
            fail_for_file("cannot create", folder_of(file.path));
        if (is_verbose_)
            std::printf("%s -o %s\n", for_shell(file.command).c_str(),
                        for_shell(file.path).c_str());
        append(file.command, {"-o", drafts_.emplace_back(file.path).path()});
        processes_.emplace_back(Command{file.command});
    }

    void finish() {
        std::string failure;
        for (Process& process : processes_) {
            while (process.is_running()) {
            }
            if (!process.outcome.succeeded())
                failure = process.outcome.errors + "it could not be compiled";
        }
        if (!failure.empty())
            throw std::runtime_error(failure + ". It needs g++ 9 or later, or clang++.");
        for (const Draft& draft : drafts_) draft.publish();
    }

  private:
    bool is_verbose_;
    std::list<Draft> drafts_;
    std::list<Process> processes_;
};

void copy_given_files(const EmulatorBuild& build) {
    for (const char* part : {"/include/", "/cmake/"}) {
        const std::string from = build.kit + "/emu" + part;
        for (const std::string& file : files_below(build.folder + part)) {
            if (!exists(from + file)) remove_file(build.folder + part + file);
        }
        for (const std::string& file : files_below(from))
            copy_file(from + file, build.folder + part + file);
    }
}

// Compiling a program takes only this part, so that can go on while the runtime is built.
void build_compiler(const EmulatorBuild& build) {
    const Lock lock(stamp_of(build, "compiler.lock"));
    lock.take();
    if (is_built(build, "compiler")) return;
    std::fputs("  building the emulator\n", build.progress);
    remove_file(stamp_of(build, "compiler"));
    EmulatorJobs jobs(build);
    jobs.start(emulator_program(build, "nvcc", "nvcc"));
    copy_given_files(build);
    jobs.finish();
    write_whole_file(stamp_of(build, "compiler"), build.key);
    write_whole_file(build.folder + kEmulatorKeyFile, build.key);
}

// `parts` are among: runtime; for-c, through which C reaches cuBLAS and cuRAND; and launcher,
// cuda-emu.
void build_runtime(const EmulatorBuild& build, Words parts) {
    const Lock lock(stamp_of(build, "runtime.lock"));
    lock.take();
    if (exists(build.folder + "/lib64/runtime/libraries.o")) add_once(parts, "for-c");
    if (exists(build.folder + "/bin/cuda-emu")) add_once(parts, "launcher");
    EmulatorJobs jobs(build);
    Words started;
    for (const std::string& part : parts) {
        if (is_built(build, part)) continue;
        started.push_back(part);
        remove_file(stamp_of(build, part));
        if (part == "launcher") jobs.start(emulator_program(build, "launcher", "cuda-emu"));
        if (part == "for-c") jobs.start(runtime_object(build, "libraries", "-O1"));
        if (part != "runtime") continue;
        jobs.start(runtime_object(build, "cold", "-Og"));
        jobs.start(runtime_object(build, "hot", "-O2 -fno-exceptions"));
        jobs.start(runtime_object(build, "storage", ""));
    }
    build_compiler(build);
    jobs.finish();
    if (started.empty()) return;
    const Outcome linking =
        run({{build.folder + "/bin/nvcc" + kExe, "-ccbin", build.compiler[0], "--make-libraries"}});
    if (!linking.succeeded())
        throw std::runtime_error(linking.errors + "its libraries could not be linked");
    for (const std::string& part : started) write_whole_file(stamp_of(build, part), build.key);
}

}  // namespace

std::string key_of(const EmulatorBuild& build) {
    Words settings = build.compiler;
    settings[0] = real_path(settings[0]) + between(version_of_compiler(settings[0]), " ", "\n");
    append(settings, {build.os, build.addr2line, version_of_kit(build.kit),
                      name_of(folder_of(own_program()))});
    std::string all = join(settings, "\n");
    for (const std::string& file : files_below(build.kit + "/emu"))
        all += file + checksum_of(File(build.kit + "/emu/" + file, "rb").read_bytes());
    return checksum_of(all);
}

void build_emulator(const EmulatorBuild& build, const Words& parts) {
    if (is_file(stored_emulator(build.key) + kEmulatorKeyFile))
        copy_folder_once(stored_emulator(build.key), files_below(stored_emulator(build.key)),
                         build.folder);
    if (!make_folders(build.folder + "/stamps")) fail_for_file("cannot create", build.folder);
    if (parts == Words{"compiler"}) {
        build_compiler(build);
    } else {
        build_runtime(build, parts);
    }
}

// Builds the parts of the emulator that the words name. With --optional, a compiler that is too old
// is no error.
int emulator_command(const Arguments& arguments) {
    Request request = read_request(arguments);
    request.emu = "1";
    const Toolchain found = find_toolchain(request, "");
    if (!found.problem.empty()) throw std::runtime_error(found.problem);
    if (found.is_too_old_to_emulate && arguments.is_on("optional")) {
        std::puts("cuda-emu is left out: it needs g++ 9 or later.");
    } else {
        const EmulatorBuild build = plan_emulator(arguments, found);
        build_emulator(build, arguments.words);
        const std::string launcher = for_shell(real_path(build.folder) + "/bin/cuda-emu");
        if (arguments.is_on("announce"))
            std::printf("The emulator is ready. In a project, run such as: %s make\n",
                        launcher.c_str());
    }
    return 0;
}

}  // namespace tool
