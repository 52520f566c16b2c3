// Places in the user's source, as "file.cu:12".
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "../../include/cuda_emu/call_site.h"

namespace cuda_emu {

// Lines are looked for in the program or the shared library that holds this address.
void add_users_code(const void* address);
void forget_lines();

// Whether a file or a line is in no library.
bool is_users(std::string_view place);

std::string text_of(const CallSite& site);
// The same for a call that is running now. If that is in a library, it gives the line that led
// there.
std::string running_text_of(const CallSite& site);
// And for one that returns to this address.
std::string text_of(const CallSite& site, const void* return_address);

// For the address to which a call returns. The first look at each runs another program, so ask
// only when there is something to report.
const std::string& line_of(const void* return_address);

// Whether no line of the user's led there, but through a call that was not inlined.
bool is_in_library(const void* return_address);

// Makes line_of quick for all of these, with few runs of that program.
void learn_lines(const std::vector<const void*>& return_addresses);

// The innermost line of the user's that led here, or "" if none is known.
std::string current_line();

// As line_of, for code that is running now. If that is a library's, it gives the line that called
// it.
std::string running_line_of(const void* return_address);

}  // namespace cuda_emu
