# Reads the JSON of CUDA_EMU_PROFILE, in which each object starts a line, and prints the report.

# The object's numbers, by name.
function read_numbers(text, numbers,    pair) {
    split("", numbers)
    sub(/^ *[{]"[a-z]+": "([^"\\]|\\.)*"/, "", text)
    while (match(text, /"[a-z_]+": [0-9]+/)) {
        split(substr(text, RSTART + 1, RLENGTH - 1), pair, "\": ")
        numbers[pair[1]] = pair[2] + 0
        text = substr(text, RSTART + RLENGTH)
    }
}

# The string that is the object's first member.
function read_string(text,    result, is_control) {
    match(text, /: "([^"\\]|\\.)*"/)
    text = substr(text, RSTART + 3, RLENGTH - 4)
    while (match(text, /\\/)) {
        is_control = substr(text, RSTART + 1, 1) == "u"
        result = result substr(text, 1, RSTART - 1) (is_control ? "?" : substr(text, RSTART + 1, 1))
        text = substr(text, RSTART + (is_control ? 6 : 2))
    }
    return result text
}

# Sets lanes[0] to lanes[31] to their offsets, and leaves out those that take no part.
function read_lanes(text, lanes,    offsets, lane) {
    split("", lanes)
    sub(/.*\[/, "", text)
    split(text, offsets, /, |\]/)
    for (lane = 0; lane < 32; ++lane) if (offsets[lane + 1] != "null") lanes[lane] = offsets[lane + 1] + 0
}

function place_of(line,    numbers) {
    read_numbers(lines[line], numbers)
    return read_string(lines[line]) ":" numbers["line"]
}

function units_of(access) { return access ~ /^global/ ? "sectors" : "wavefronts" }
function waste_of(row, access) { return row[access "_" units_of(access)] - row[access "_least_" units_of(access)] }

function size_text(bytes) {
    if (bytes < 1024) return bytes " bytes"
    return bytes < 1048576 ? sprintf("%.1f KiB", bytes / 1024) : sprintf("%.1f MiB", bytes / 1048576)
}

function print_line(line,    row, total, each, i) {
    read_numbers(lines[line], row)
    print_row("  " place_of(line), row)
    total = split(sentences[line], each, "\n")
    for (i = 1; i < total; ++i) print "      " each[i]
}

# Sets the sentences and weights of the kernel's lines that have a finding.
function judge_lines(k,    kernel, line, row) {
    read_numbers(kernels[k], kernel)
    for (line = first_line[k]; line < first_line[k + 1]; ++line) {
        read_numbers(lines[line], row)
        sentences[line] = line_findings(kernel, line, row)
        if (sentences[line] == "") continue
        weights[line] = weight
        widen("  " place_of(line))
    }
}

# The lines that waste most come first.
function print_kernel(k,    kernel, line, worst, shown) {
    read_numbers(kernels[k], kernel)
    print_row(read_string(kernels[k]), kernel)
    if (kernel["failed_launches"]) print "      An error stopped this kernel, so these are the counts of only a part of its work."
    printf "%s", block_finding(kernel)
    for (shown = 0; shown < MOST_LINES; ++shown) {
        worst = 0
        for (line = first_line[k]; line < first_line[k + 1]; ++line)
            if (line in weights && (!worst || weights[line] > weights[worst])) worst = line
        if (!worst) break
        print_line(worst)
        delete weights[worst]
    }
    loaded += kernel["global_load_bytes"]
    stored += kernel["global_store_bytes"]
    atomics += kernel["atomics"]
}

# Of accesses that waste nothing, the one with most requests stands for the kernel.
function draw_worst(k,    line, row, i, score, best, best_line, best_access, name) {
    for (line = first_line[k]; line < first_line[k + 1]; ++line) {
        read_numbers(lines[line], row)
        for (i = 1; i <= 4; ++i) {
            score = waste_of(row, ACCESSES[i]) + 1 - 1 / (1 + row[ACCESSES[i] "_requests"])
            if (score > best) {
                best = score
                best_line = line
                best_access = ACCESSES[i]
            }
        }
    }
    if (!best_line) return
    name = read_string(kernels[k])
    gsub(/[^A-Za-z0-9_]+/, "-", name)
    sub(/-$/, "", name)
    name = substr(name, 1, 100)
    if (drawn[tolower(name)]++) name = name "." k
    draw(ENVIRON["PICTURES"] "/" name ".svg", read_string(kernels[k]) ", " place_of(best_line), examples[best_line, best_access])
    ++pictures
}

BEGIN {
    MOST_LINES = 4
    split("global_load global_store shared_load shared_store", ACCESSES, " ")
}
/^ *[{]"schema"/ { read_numbers($0, program) }
/^ *[{]"name"/ {
    kernels[++kernel_count] = $0
    first_line[kernel_count] = line_count + 1
    widen(read_string($0))
}
/^ *[{]"file"/ { lines[++line_count] = $0 }
/^ *[{]"access"/ { examples[line_count, read_string($0)] = $0 }
END {
    first_line[kernel_count + 1] = line_count + 1
    if (!kernel_count) {
        print "\nThe program launched no kernel, so there is nothing to profile."
        exit
    }
    print "\nCounted by the emulator; no GPU was used."
    for (k = 1; k <= kernel_count; ++k) judge_lines(k)
    print_head()
    for (k = 1; k <= kernel_count; ++k) {
        print_kernel(k)
        draw_worst(k)
    }
    printf "\nCopied to the device: %s. Loaded by kernels: %s.\n", size_text(program["bytes_to_device"]), size_text(loaded)
    printf "Copied to the host: %s. Stored by kernels: %s.\n", size_text(program["bytes_to_host"]), size_text(stored)
    printf "%s", copy_finding(program["bytes_to_device"], program["bytes_to_host"], loaded + 4 * atomics, stored + 4 * atomics)
    if (pictures) print "\nA picture of each kernel's worst access is in " ENVIRON["PICTURES"]
}
