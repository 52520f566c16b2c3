# Turns counts into sentences. A finding is what happens, and under it what to do. A line gets one
# only if its waste is large both for itself and for its kernel.

function finding(what, cure) { return what ".\n" cure ".\n" }
function rounded(number) { return number >= 10 || number == int(number) ? sprintf("%.0f", number) : sprintf("%.1f", number) }

# The bytes from one lane's address to the next's, if at least half of the lanes agree on that.
function stride_of(lanes,    lane, before, step, votes, best, pairs) {
    before = -1
    for (lane = 0; lane < 32; ++lane) {
        if (!(lane in lanes)) continue
        if (before >= 0) {
            step = sprintf("%.0f", (lanes[lane] - lanes[before]) / (lane - before))
            sub(/^-/, "", step)
            if (++votes[step] > votes[best]) best = step
            ++pairs
        }
        before = lane
    }
    return 2 * votes[best] >= pairs ? best + 0 : -1
}

function global_finding(opening, stride, bytes, is_full) {
    if (stride >= 2 ^ 39)
        return finding(opening "each thread has an allocation of its own", "Give them one array, with neighbouring threads on neighbouring elements")
    if (stride > bytes) {
        return finding(opening "neighbouring threads are " rounded(stride) " bytes apart", stride <= 64 \
            ? "Let them use neighbouring elements. If these are structs, keep each member in an array of its own" \
            : "Let neighbours in threadIdx.x use neighbouring elements, or pass the data through a __shared__ tile")
    }
    if (stride < 0) return finding(opening "the threads' addresses are scattered", "Arrange the data so that neighbouring threads use neighbouring elements")
    if (!is_full) return finding(opening "the threads that take part have gaps between them", "Give the work to neighbouring threads")
    return finding(opening "the warp uses short runs of memory, or starts inside a sector", "Make blocks 32 threads wide, and start each row at a multiple of 32 bytes")
}

# A stride such as 4 * 65 words may be one row, or several that are padded already.
function shared_cure(stride) {
    if (stride < 64) return "Let neighbouring threads use neighbouring elements"
    if (stride % 64 == 0) return "Pad each row to an odd length, as in tile[32][33]"
    return "If that is one row, pad it to an odd length. If it is several, give neighbouring threads neighbouring rows"
}

function shared_finding(opening, stride, bytes) {
    if (stride <= bytes || stride % (bytes > 4 ? 2 * bytes : 8) != 0)
        return finding(opening "threads want different words of one bank", "Arrange the array, or the block, so that a warp uses 32 neighbouring words")
    return finding(opening "neighbouring threads are " rounded(stride) " bytes apart, so they meet in the same banks", shared_cure(stride))
}

function access_finding(kernel, line, row, access,    units, space, waste, example, lanes, requests, opening) {
    units = units_of(access)
    space = substr(access, 1, 6)
    waste = waste_of(row, access)
    if (2 * waste < row[access "_least_" units] || 10 * waste <= kernel[space "_load_" units] + kernel[space "_store_" units]) return ""
    weight += waste
    read_numbers(examples[line, access], example)
    read_lanes(examples[line, access], lanes)
    requests = row[access "_requests"]
    opening = "line " row["line"] (access ~ /load/ ? " reads " : " writes ") (space == "shared" ? "with a bank conflict, in " : "") \
        rounded(row[access "_" units] / requests) (space == "shared" ? " passes" : " sectors") \
        " where " rounded(row[access "_least_" units] / requests) " would do: " \
        (example["units"] > 1.5 * row[access "_" units] / requests ? "at worst, " : "")
    if (space == "shared") return shared_finding(opening, stride_of(lanes), example["bytes"])
    return global_finding(opening, stride_of(lanes), example["bytes"], examples[line, access] !~ /null/)
}

# One lane that stores a result for its warp is how a good sum ends, so that is no finding. Nor is a
# line that few of the warps come to, such as a block's set-up.
function idle_finding(kernel, row) {
    if (row["steps"] < 0.8 * kernel["warps"]) return ""
    if (row["idle_lanes"] >= 31 * row["steps"] && row["steps"] <= 3 * kernel["warps"]) return ""
    if (kernel["idle_lanes"] <= 0.2 * 32 * kernel["steps"] || row["idle_lanes"] < 0.2 * kernel["idle_lanes"]) return ""
    weight += row["idle_lanes"] / 32
    return finding("line " row["line"] " runs with " rounded(row["idle_lanes"] / row["steps"]) " of 32 lanes idle: the warp diverges, at a branch or in a loop of uneven length", \
        "Arrange the work so that 32 neighbouring threads take the same path" \
        (row["steps"] <= 4 * kernel["launches"] ? ", unless this is only the edge of a small input" : ""))
}

# One atomic for each warp is what a good sum has, so that is no finding.
function atomic_finding(kernel, row,    most, cure) {
    most = row["most_atomics_on_one_address"]
    cure = "Combine the values within each warp or block first, and then use one atomic for them all"
    if (most >= 32 && most > kernel["warps"] / kernel["launches"]) {
        weight += row["atomics"]
        return finding("line " row["line"] " has atomics that contend: " rounded(most) " in one launch go to one address, and must take turns", cure)
    }
    if (row["atomics"] < 32 || row["contended_atomics"] < 0.5 * row["atomics"]) return ""
    weight += row["contended_atomics"]
    return finding("line " row["line"] " has atomics that contend: " sprintf("%.0f", 100 * row["contended_atomics"] / row["atomics"]) \
        "% go to the same address as another lane's, and must take turns", cure)
}

function barrier_finding(kernel, row,    waits, requests, i) {
    waits = row["barriers"] * kernel["warps"] / kernel["blocks"]
    for (i = 1; i <= 4; ++i) requests += kernel[ACCESSES[i] "_requests"]
    if (row["barriers"] < 4 * kernel["blocks"] || kernel["warps"] == kernel["blocks"] || waits < requests) return ""
    weight += waits / 4
    return finding("line " row["line"] " stops each block at a barrier " rounded(row["barriers"] / kernel["blocks"]) " times, with little work in between", \
        "Give each thread more to do between barriers, or let each warp work alone with __shfl_down_sync")
}

# Also sets `weight`, by which a kernel's lines are ranked.
function line_findings(kernel, line, row,    text, i) {
    weight = 0
    for (i = 1; i <= 4; ++i) text = text access_finding(kernel, line, row, ACCESSES[i])
    return text idle_finding(kernel, row) atomic_finding(kernel, row) barrier_finding(kernel, row)
}

function block_finding(kernel,    threads) {
    if (kernel["absent_lanes"] <= 0.05 * 32 * kernel["steps"]) return ""
    threads = kernel["odd_block_threads"]
    if (threads == 1 && kernel["steps"] <= 16 * kernel["launches"]) return ""
    return "      A block of " threads (threads == 1 ? " thread" : " threads") " leaves " (32 - threads % 32) " lanes of its last warp idle.\n" \
        "      Make its size a multiple of 32, such as " (threads < 128 ? 128 : threads + 32 - threads % 32) ", and divide the work among them.\n"
}

function copy_finding(to_device, to_host, loaded, stored) {
    if (to_device + to_host < 65536) return ""
    if (to_device > 2 * (loaded + stored) || to_host > 2 * (loaded + stored))
        return finding("Most of what is copied is never used by a kernel", "Copy only the part that is needed")
    if (loaded + stored > 4 * (to_device + to_host)) return ""
    return finding("Kernels use each copied byte only a few times, and the link to the host is far slower than the GPU's memory", \
        "Keep the data on the GPU for many kernels")
}
