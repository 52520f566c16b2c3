// The commands that install CUDA Starter, a toolkit or its headers. KIT is the folder that holds
// cuda.mk, and BUILT that of a built emulator.
//
//     install --kit=KIT --destdir=D --prefix=P [--emulator=BUILT] -- PROGRAM...
//     uninstall --destdir=D --prefix=P
//     dist
//     toolkit --kit=KIT --version=V --doctor=PROGRAM
//     headers
#include "../commands.h"

#include "../../system/fetch_headers.h"
#include "archive.h"
#include "install.h"
#include "options.h"
#include "toolkit.h"

namespace tool {

namespace {

project::Installation installation_of(const Arguments& arguments) {
    return {project::installation_root(arguments.value("destdir"), arguments.value("prefix"))};
}

}  // namespace

int install_command(const Arguments& arguments) {
    refuse_other_options(arguments, "--kit --destdir --prefix --emulator");
    if (arguments.words.empty()) throw UsageError("no built program was named");
    project::install(
        installation_of(arguments),
        project::files_to_install(kit_of(arguments), arguments.words, arguments.value("emulator")));
    std::fputs(project::needs_of(arguments.words).c_str(), stdout);
    return 0;
}

int uninstall_command(const Arguments& arguments) {
    refuse_other_options(arguments, "--destdir --prefix");
    project::uninstall(installation_of(arguments));
    return 0;
}

int dist_command(const Arguments& /*arguments*/) {
    project::write_archive();
    return 0;
}

int toolkit_command(const Arguments& arguments) {
    refuse_other_options(arguments, "--kit --version --doctor");
    project::provide_toolkit(kit_of(arguments), arguments.value("version"),
                             arguments.value("doctor"));
    return 0;
}

int headers_command(const Arguments& /*arguments*/) {
    provide_headers();
    return 0;
}

}  // namespace tool
