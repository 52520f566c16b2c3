# Draws one request as SVG: the 32 lanes of a warp above, and the sectors or banks that they hit below.

function escaped(text) {
    gsub(/&/, "\\&amp;", text)
    gsub(/</, "\\&lt;", text)
    gsub(/>/, "\\&gt;", text)
    return text
}

function label(x, y, anchor, size, text) {
    return sprintf("<text x='%.1f' y='%.1f' text-anchor='%s' font-size='%d'>", x, y, anchor, size) escaped(text) "</text>\n"
}

function box(x, y, width, height, fill) {
    return sprintf("<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s' stroke='#666' stroke-width='0.5'/>\n", x, y, width, height, fill)
}

function link(lane, x) {
    return sprintf("<line x1='%.1f' y1='%d' x2='%.1f' y2='%d' stroke='%s'/>\n", LEFT + (lane + 0.5) * CELL, LANES_TOP + CELL, x, MEMORY_TOP, LINK)
}

# The sectors that are hit, in the order of their addresses. Sets `bottom`.
function draw_sectors(lanes, bytes,    lane, places, sector, next_sector, total, width, x, text) {
    for (lane in lanes) {
        sector = sprintf("%.0f", int(lanes[lane] / 32))
        if (!(sector in places)) ++total
        places[sector] = -1
    }
    width = 32 * CELL / (total < 4 ? 4 : total)
    for (x = LEFT + (32 * CELL - total * width) / 2; total-- > 0; x += width) {
        next_sector = ""
        for (sector in places) if (places[sector] < 0 && (next_sector == "" || sector + 0 < next_sector + 0)) next_sector = sector
        places[next_sector] = x + 2
        text = text box(x + 2, MEMORY_TOP, width - 4, 40, WASTED)
        text = text sprintf("<g transform='translate(%.1f %d) rotate(-50)'>", x + width / 2 + 4, MEMORY_TOP + 50) \
            label(0, 0, "end", 10, sprintf("%.0f", next_sector * 32 % 2 ^ 40)) "</g>\n"
    }
    for (lane = 0; lane < 32; ++lane) {
        if (!(lane in lanes)) continue
        x = places[sprintf("%.0f", int(lanes[lane] / 32))] + lanes[lane] % 32 * (width - 4) / 32
        text = text box(x, MEMORY_TOP, bytes * (width - 4) / 32, 40, USED) link(lane, x + bytes * (width - 4) / 64)
    }
    bottom = MEMORY_TOP + 110
    return text label(LEFT - 8, MEMORY_TOP + 24, "end", 12, "sector") label(LEFT - 8, MEMORY_TOP + 66, "end", 12, "at byte") \
        label(LEFT, bottom, "start", 12, "Global memory moves whole sectors of 32 bytes. Blue bytes are wanted, and orange ones are moved for nothing.")
}

# Sets passes[lane], for lanes that are served in groups of this size. Returns how many passes there are.
function plan_passes(lanes, bytes, group, passes,    lane, word, place, total, first, depths, known) {
    for (lane = 0; lane < 32; ++lane) {
        if (lane % group == 0) {
            first = total + 0
            split("", depths)
            split("", known)
        }
        if (!(lane in lanes)) continue
        word = sprintf("%.0f", int(lanes[lane] / bytes))
        place = word % (128 / bytes)
        if (!(word in known)) known[word] = first + depths[place]++
        passes[lane] = known[word]
        if (passes[lane] >= total) total = passes[lane] + 1
    }
    return total
}

# A column for each bank, and a row for each pass. Sets `bottom`.
function draw_banks(lanes, bytes, example,    passes, total, pass, bank, lane, x, y, filled, text) {
    if (bytes < 4) bytes = 4
    total = plan_passes(lanes, bytes, 128 / bytes, passes)
    if (total != example["units"] && bytes > 4) total = plan_passes(lanes, bytes, 256 / bytes, passes)
    for (bank = 0; bank < 32; ++bank)
        text = text box(LEFT + bank * CELL, MEMORY_TOP, CELL, ROW, "#eee") label(LEFT + (bank + 0.5) * CELL, MEMORY_TOP + 12, "middle", 11, bank)
    for (pass = 1; pass <= total; ++pass)
        text = text box(LEFT, MEMORY_TOP + pass * ROW, 32 * CELL, ROW, "white") label(LEFT - 8, MEMORY_TOP + pass * ROW + 12, "end", 11, "pass " pass)
    for (lane = 0; lane < 32; ++lane) {
        if (!(lane in lanes)) continue
        x = LEFT + int(lanes[lane] / 4) % 32 * CELL
        y = MEMORY_TOP + (passes[lane] + 1) * ROW
        text = text link(lane, x + CELL / 2)
        if (filled[x, y]++) continue
        text = text box(x, y, bytes / 4 * CELL, ROW, passes[lane] < example["least_units"] ? USED : WASTED) label(x + bytes / 8 * CELL, y + 12, "middle", 11, lane)
    }
    bottom = MEMORY_TOP + (total + 1) * ROW + 24
    return text label(LEFT - 8, MEMORY_TOP + 12, "end", 12, "bank") \
        label(LEFT, bottom, "start", 12, "A bank of shared memory serves one word in each pass. A box names the first lane that wants it; orange ones have to wait.")
}

function draw(file, title, record,    example, lanes, access, lane, body, width) {
    read_numbers(record, example)
    read_lanes(record, lanes)
    access = read_string(record)
    body = label(LEFT, 26, "start", 16, title) label(LEFT - 8, LANES_TOP + 17, "end", 12, "lane")
    body = body label(LEFT, 48, "start", 13, "One warp " (access ~ /load/ ? "reads " : "writes ") example["bytes"] (example["bytes"] == 1 ? " byte" : " bytes") " a lane. " \
        (access ~ /^global/ ? "Sectors: " : "Passes: ") example["units"] ", where " example["least_units"] " would do.")
    for (lane = 0; lane < 32; ++lane)
        body = body box(LEFT + lane * CELL, LANES_TOP, CELL, CELL, lane in lanes ? USED : "white") label(LEFT + (lane + 0.5) * CELL, LANES_TOP + 17, "middle", 11, lane)
    body = body (access ~ /^global/ ? draw_sectors(lanes, example["bytes"]) : draw_banks(lanes, example["bytes"], example))
    width = LEFT + 32 * CELL + 20
    printf "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' font-family='sans-serif'>\n", width, bottom + 16, width, bottom + 16 >file
    print "<rect width='100%' height='100%' fill='white'/>\n" body "</svg>" >file
    close(file)
}

BEGIN {
    LEFT = 70
    CELL = 26
    ROW = 16
    LANES_TOP = 66
    MEMORY_TOP = 190
    USED = "#8ec5ee"
    WASTED = "#f8c088"
    LINK = "#3572a5"
}
