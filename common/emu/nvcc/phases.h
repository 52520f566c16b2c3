// Takes nvcc's inputs as far as its options ask.
#pragma once

#include <cstddef>
#include <string>

#include "compile.h"
#include "link.h"

namespace emu {

inline Language language_of(const Job& job, const std::string& input) {
    if (is_for_linker(input)) return Language::none;
    return job.language != Language::none ? job.language : language_by_name(input);
}

inline std::string in_output_folder(const Job& job, const std::string& name) {
    return job.output_folder.empty() ? name : job.output_folder + "/" + name;
}

inline std::string output_or(const Job& job, const std::string& name) {
    return job.output.empty() ? in_output_folder(job, name) : job.output;
}

inline void check_inputs(const Job& job) {
    if (job.inputs.empty())
        throw BadUsage("No input files specified; use option --help for more information");
    std::size_t sources = 0;
    for (const std::string& input : job.inputs) {
        if (language_of(job, input) != Language::none) {
            ++sources;
        } else if (!is_for_linker(input)) {
            throw BadUsage("Don't know what to do with '" + input + "'");
        }
    }
    if (sources > 1 && job.phase >= Phase::compile && !job.output.empty())
        throw BadUsage(
            "A single input file is required for a non-link phase when an outputfile is specified");
}

// A source is read several times, so one from standard input is kept in a file.
inline std::string readable(const std::string& input, Tools& tools) {
    if (input != "-" && input != "/dev/stdin") return input;
    std::string copy = tools.temporary_file("stdin");
    write_file(copy, read_file("/dev/stdin"));
    return copy;
}

inline void print_or_write(const std::string& file, const std::string& text) {
    if (file.empty()) {
        std::fwrite(text.data(), 1, text.size(), stdout);
    } else {
        write_file(file, text);
    }
}

// Gives the objects and libraries for the next phase.
inline Words compile_inputs(const Job& job, Tools& tools) {
    Words objects;
    for (const std::string& input : job.inputs) {
        const Language language = language_of(job, input);
        const std::string name = with_extension(name_of(input), ".o");
        if (language == Language::none) {
            objects.push_back(input);
        } else if (job.phase == Phase::preprocess) {
            print_or_write(
                job.output,
                Compilation(job, tools, readable(input, tools), language).preprocessed());
        } else if (job.phase == Phase::list_headers) {
            Compilation compilation(job, tools, readable(input, tools), language);
            compilation.read_headers();
            print_or_write(job.headers.file.empty() ? job.output : job.headers.file,
                           rule_for(job.headers, in_output_folder(job, name), compilation.files()));
        } else {
            objects.push_back(job.phase == Phase::compile
                                  ? output_or(job, name)
                                  : tools.temporary_object(objects.size(), input));
            compile_source(job, tools, readable(input, tools), language, objects.back());
        }
    }
    return objects;
}

// Device functions are linked with the host's, so this step has nothing to add.
inline void link_device_code(const Job& job, Tools& tools, const Words& objects) {
    for (const std::string& object : without_real_toolkit(objects)) {
        if (!exists(object)) throw BadUsage("Could not open input file '" + object + "'");
    }
    const std::string empty = tools.temporary_file("empty");
    write_file(empty, "");
    tools.run(Command(tools.compiler)
                  .split("-x c++ -c")
                  .add(empty)
                  .add("-o")
                  .add(output_or(job, "a_dlink.o")));
}

inline void archive(const Job& job, Tools& tools, const Words& objects) {
    const std::string output = output_or(job, "a.a");
    remove_file(output);  // or it would keep its old members
    tools.run(Command(job.archiver.empty() ? tools.companion("ar") : job.archiver)
                  .add("crs")
                  .add(output)
                  .add_all(objects));
}

// Gives the program's path, if it is to be run.
inline std::string build(const Job& job, Tools& tools) {
    check_inputs(job);
    if (job.is_dry_run) return "";
    const Words objects = compile_inputs(job, tools);
    if (job.phase == Phase::device_link) link_device_code(job, tools, objects);
    if (job.phase == Phase::archive) archive(job, tools, objects);
    if (job.phase > Phase::run) return "";
    const std::string output = output_or(job, tools.traits().defines("_WIN32") ? "a.exe" : "a.out");
    link(job, tools, objects, output);
    return job.phase == Phase::run ? real_path(output) : "";
}

}  // namespace emu
