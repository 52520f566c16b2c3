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

std::string choose_line(const void* return_address, const std::vector<std::string>& places) {
    if (places.empty()) {
        note_once(
            "Source lines are unknown. They need the program addr2line, from the package binutils, "
            "and a program that was not stripped.");
        return format("code address %p", return_address);
    }
    const auto users = std::find_if(places.begin(), places.end(), is_users);
    return shortened(users != places.end() ? *users : places.front());
}

}  // namespace

std::string text_of(const Site& site) { return shortened(format("%s:%d", site.file, site.line)); }

void learn_lines(const std::vector<const void*>& return_addresses) {
    constexpr std::size_t kMostInOneCommand = 4096;
    for (std::size_t first = 0; first < return_addresses.size(); first += kMostInOneCommand) {
        const void* const* begin = return_addresses.data();
        const std::vector<const void*> some(
            begin + first, begin + std::min(first + kMostInOneCommand, return_addresses.size()));
        const std::vector<std::vector<std::string>> places = look_up_lines(some);
        for (std::size_t i = 0; i < some.size(); ++i)
            lasting<KnownLines>().by_address[some[i]] = choose_line(some[i], places[i]);
    }
}

const std::string& line_of(const void* return_address) {
    const std::string& line = lasting<KnownLines>().by_address[return_address];
    if (line.empty()) learn_lines({return_address});
    return line;
}

std::string current_line() {
    for (const std::vector<std::string>& places : look_up_lines(call_stack())) {
        const auto users = std::find_if(places.begin(), places.end(), is_users);
        if (users != places.end()) return shortened(*users);
    }
    return "";
}

std::string running_line_of(const void* return_address) {
    const std::string& line = line_of(return_address);
    const std::string caller = is_users(line) ? "" : current_line();
    return caller.empty() ? line : caller;
}

}  // namespace cuda_emu
