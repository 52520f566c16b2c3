// The main of a lesson whose options are --size and --device.
#pragma once

#include <optional>

#include "device.h"
#include "harness.h"
#include "memory.h"
#include "shapes.h"

namespace starter {

struct Lesson {
    const char* name;
    const char* summary;
    const char* size_form;  // "N" for a count, or such as "RxC"
    const char* size_help;
    Shape default_size;
    Footprint (*footprint)(const Shape& size);
    void (*run)(const DeviceInfo& device, const Shape& size,
                Report& report);  // at a size that fits
};

inline int run_lesson(int argc, char** argv, const Lesson& lesson) {
    int index = 0;
    std::optional<Shape> size;
    const Program program = {
        lesson.name,
        lesson.summary,
        {shape_option(lesson.size_form, lesson.size_help, size), device_option(index)}};

    return run_harness(argc, argv, program, [&](Report& report) {
        const DeviceInfo device = use_device(index, report);
        lesson.run(
            device,
            choose_shape(available_room(device), size, lesson.default_size, lesson.footprint),
            report);
    });
}

}  // namespace starter
