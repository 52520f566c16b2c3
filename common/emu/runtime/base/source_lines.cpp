#include "source_lines.h"

#include <algorithm>
#include <map>
#include <vector>

#include "lasting.h"
#include "messages.h"
#include "system.h"

namespace cuda_emu {
namespace {

struct KnownLines {
    std::map<const void*, std::string> by_address;
};

bool is_users(const std::string& place) {
    for (const char* library :
         {"/emu/include/", "/emu/runtime/", "/include/c++/", "/usr/include/", "/libsanitizer/"}) {
        if (place.find(library) != std::string::npos) return false;
    }
    return true;
}

// A line table has whole paths, where the compiler's own messages start from the project's folder.
std::string shortened(std::string place) {
    for (const std::string& start : {working_folder() + "/", std::string("./")}) {
        while (place.rfind(start, 0) == 0 && start != "/") place.erase(0, start.size());
    }
    return place;
}

}  // namespace

std::string text_of(const Site& site) { return shortened(format("%s:%d", site.file, site.line)); }

const std::string& line_of(const void* return_address) {
    std::string& line = lasting<KnownLines>().by_address[return_address];
    if (!line.empty()) return line;
    const std::vector<std::string> places = look_up_lines({return_address});
    if (places.empty()) {
        note_once(
            "Source lines are unknown. They need the program addr2line, from the package binutils, "
            "and a program that was not stripped.");
        return line = format("code address %p", return_address);
    }
    const auto users = std::find_if(places.begin(), places.end(), is_users);
    return line = shortened(users != places.end() ? *users : places.front());
}

std::string current_line() {
    const std::vector<std::string> places = look_up_lines(call_stack());
    const auto users = std::find_if(places.begin(), places.end(), is_users);
    return users != places.end() ? shortened(*users) : "";
}

std::string running_line_of(const void* return_address) {
    const std::string& line = line_of(return_address);
    const std::string caller = is_users(line) ? "" : current_line();
    return caller.empty() ? line : caller;
}

}  // namespace cuda_emu
