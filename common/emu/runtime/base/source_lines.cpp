#include "source_lines.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <vector>

#include "library_caller.h"
#include "messages.h"
#include "singleton.h"
#include "system.h"

namespace cuda_emu {
namespace {

struct KnownLines {
    std::map<const void*, std::string> by_address;
};

// Where each starts. Null stands for the program itself.
struct UsersModules {
    std::mutex mutex;
    std::set<const char*> starts;
};

// Other code, such as Python's, may have lines too, but not the user's.
bool is_users_module(const char* start) {
    UsersModules& users = singleton<UsersModules>();
    const std::lock_guard lock(users.mutex);
    return users.starts.empty() ? start == nullptr : users.starts.count(start) > 0;
}

#ifdef __APPLE__

// atos prints "function (in program) (file:line)", and an empty line after each address.
constexpr std::size_t kBreaksBeforeFirst = 0;
bool is_break(const std::string& line) { return line.empty(); }

std::string place_in(const std::string& line) {
    const std::size_t start = line.rfind(") (");
    return start == std::string::npos ? "" : line.substr(start + 3, line.size() - start - 4);
}

#else

// addr2line prints each address, and then "file:line".
constexpr std::size_t kBreaksBeforeFirst = 1;
bool is_break(const std::string& line) { return line.rfind("0x", 0) == 0; }

std::string place_in(const std::string& line) {
    return line.substr(0, line.rfind(" (discriminator"));
}

#endif

// For each return address, "file:line" of it and of each call that was inlined there, innermost
// first. Those are empty if the program has no line table, or the tool that reads it is missing.
std::vector<std::vector<std::string>> look_up_lines(
    const std::vector<const void*>& return_addresses) {
    std::vector<std::vector<std::string>> places(return_addresses.size());
    std::map<const char*, std::vector<std::size_t>> by_module;
    for (std::size_t i = 0; i < return_addresses.size(); ++i)
        by_module[shared_library_at(return_addresses[i]).begin].push_back(i);
    for (const auto& [start, indices] : by_module) {
        if (!is_users_module(start)) continue;
        std::vector<const void*> its_addresses;
        for (const std::size_t i : indices) its_addresses.push_back(return_addresses[i]);
        std::size_t index = 0 - kBreaksBeforeFirst;
        for (const std::string& line : run_line_tool(its_addresses)) {
            const std::string place = place_in(line);
            if (is_break(line)) {
                ++index;
            } else if (index < indices.size() && !place.empty() && place[0] != '?' &&
                       place.back() != '?') {
                places[indices[index]].push_back(with_slashes(place));
            }
        }
    }
    return places;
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

std::string innermost_users_line(const std::vector<const void*>& stack) {
    for (const std::vector<std::string>& places : look_up_lines(stack)) {
        const auto users = std::find_if(places.begin(), places.end(), is_users);
        if (users != places.end()) return shortened(*users);
    }
    return "";
}

// While a library's call runs, its line stands for any that is not the user's. Null otherwise.
const std::string* stand_in_for(const std::string& line) {
    LibraryCaller* caller = running_library_caller();
    if (caller == nullptr || (!line.empty() && is_users(line))) return nullptr;
    if (caller->line.empty())
        caller->line = innermost_users_line(caller->stack.empty() ? call_stack() : caller->stack);
    return caller->line.empty() ? nullptr : &caller->line;
}

std::string or_library_caller(const std::string& line) {
    const std::string* stand_in = stand_in_for(line);
    return stand_in != nullptr ? *stand_in : line;
}

// `line` if it is the user's, or else the user's line that the running thread came through, if any.
std::string or_running_caller(const std::string& line) {
    const std::string caller = is_users(line) ? "" : current_line();
    return caller.empty() ? line : caller;
}

}  // namespace

bool is_users(std::string_view place) {
    for (const char* library :
         {"/emu/include/", "/emulator/include/", "/include/cuda_emu/", "/include/thrust/",
          "/include/cub/", "/cub/cub/", "/thrust/thrust/", "/include/cuda/", "/include/cccl/",
          "/emu/runtime/", "/include/c++/", "/usr/include/", "/libsanitizer/", "helper_math.h:",
          "/libstdc++-v3/", "mingw32/include/", "/mingw-w64/include/", "/mingw-w64-crt/"}) {
        if (place.find(library) != std::string_view::npos) return false;
    }
    return true;
}

void add_users_code(const void* address) {
    const char* start = shared_library_at(address).begin;
    UsersModules& users = singleton<UsersModules>();
    const std::lock_guard lock(users.mutex);
    users.starts.insert(start);
}

void forget_lines() { singleton<KnownLines>().by_address.clear(); }

std::string text_of(const CallSite& site) {
    if (site.file == nullptr) return "an unknown line";
    return or_library_caller(shortened(with_slashes(format("%s:%d", site.file, site.line))));
}

std::string running_text_of(const CallSite& site) { return or_running_caller(text_of(site)); }

std::string text_of(const CallSite& site, const void* return_address) {
    const std::string line = text_of(site);
    return is_users(line) || is_in_library(return_address) ? line : line_of(return_address);
}

void learn_lines(const std::vector<const void*>& return_addresses) {
    for (std::size_t first = 0; first < return_addresses.size(); first += kMostInOneCommand) {
        const void* const* begin = return_addresses.data();
        const std::vector<const void*> some(
            begin + first, begin + std::min(first + kMostInOneCommand, return_addresses.size()));
        const std::vector<std::vector<std::string>> places = look_up_lines(some);
        for (std::size_t i = 0; i < some.size(); ++i)
            singleton<KnownLines>().by_address[some[i]] = choose_line(some[i], places[i]);
    }
}

const std::string& line_of(const void* return_address) {
    const std::string& line = singleton<KnownLines>().by_address[return_address];
    if (line.empty()) learn_lines({return_address});
    const std::string* stand_in = stand_in_for(line);
    return stand_in != nullptr ? *stand_in : line;
}

bool is_in_library(const void* return_address) {
    line_of(return_address);
    return !is_users(singleton<KnownLines>().by_address[return_address]);
}

std::string current_line() { return or_library_caller(innermost_users_line(call_stack())); }

std::string running_line_of(const void* return_address) {
    return or_running_caller(line_of(return_address));
}

}  // namespace cuda_emu
