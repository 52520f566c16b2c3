// deviceQuery's and bandwidthTest's reports, from what was recorded on real GPUs.
#include <gmock/gmock.h>

#include <map>
#include <sstream>

#include "../../samples/bandwidthTest/assessment.h"
#include "../../samples/bandwidthTest/classic_output.h"
#include "../../samples/deviceQuery/classic_report.h"

namespace {

using bandwidth::Direction;
using testing::Contains;
using testing::HasSubstr;

std::string fixture(const std::string& name) {
    return starter::read_file("fixtures/" + name).value_or("missing");
}

std::map<int, int> recorded_attributes(const std::string& gpu) {
    std::map<int, int> attributes;
    for (const std::string& line : starter::split(fixture(gpu + "-attributes.tsv"), '\n')) {
        int number = 0;
        if (std::istringstream fields(line); fields >> number) fields >> attributes[number];
    }
    return attributes;
}

starter::DeviceInfo recorded_device(const std::string& gpu) {
    const std::map<int, int> at = recorded_attributes(gpu);
    return {0,
            "NVIDIA H100 80GB HBM3",
            "",
            "",
            at.at(cudaDevAttrComputeCapabilityMajor),
            at.at(cudaDevAttrComputeCapabilityMinor),
            at.at(cudaDevAttrMultiProcessorCount),
            at.at(cudaDevAttrClockRate),
            at.at(cudaDevAttrMemoryClockRate),
            at.at(cudaDevAttrGlobalMemoryBusWidth),
            85017493504,
            static_cast<std::uint64_t>(at.at(cudaDevAttrL2CacheSize))};
}

bandwidth::Sweep upload_at(double gb_per_s,
                           std::optional<starter::PcieLink> link = starter::PcieLink{5, 16}) {
    return {Direction::upload,
            {bandwidth::kQuickBytes},
            {{recorded_device("h100"), {link, starter::PcieLink{5, 16}, ""}, {gb_per_s}}}};
}

TEST(DeviceQuery, PrintsTheClassicReportByteForByte) {
    const std::map<int, int> attributes = recorded_attributes("h100");
    EXPECT_EQ(device_query::classic_block(
                  recorded_device("h100"),
                  [&](cudaDeviceAttr which) { return attributes.at(which); }, 13000, 13000),
              fixture("h100-classic-report.txt"));
}

TEST(DeviceQuery, AddsThePeaks) {
    EXPECT_THAT(
        device_query::added_rows(recorded_device("h100"), {}, 1, true),
        testing::AllOf(HasSubstr("Hopper"), HasSubstr("3352 GB/s"), HasSubstr("66.9 TFLOP/s")));
    EXPECT_THAT(device_query::added_rows(recorded_device("h200"), {}, 1, false),
                testing::AllOf(HasSubstr("4814 GB/s"), HasSubstr("FAILED")));
}

TEST(BandwidthTest, PrintsTheClassicTableAndCsv) {
    EXPECT_EQ(bandwidth::table_text({}, upload_at(41.5)),
              " Host to Device Bandwidth, 1 Device(s)\n PINNED Memory Transfers\n   Transfer Size "
              "(Bytes)\tBandwidth(GB/s)\n   32000000\t\t\t41.5\n\n");
    EXPECT_EQ(bandwidth::csv_text({}, upload_at(41.2)),
              "bandwidthTest-H2D-Pinned, Bandwidth = 41.2 GB/s, Time = 0.00078 s, Size = 32000000 "
              "bytes, NumDevsUsed = 1\n");
}

TEST(BandwidthTest, HasTheClassicShmooSizes) {
    const std::vector<std::uint64_t> sizes = bandwidth::shmoo_sizes();
    ASSERT_EQ(sizes.size(), 81U);
    EXPECT_THAT((std::vector{sizes[0], sizes[20], sizes[35], sizes[49], sizes[80]}),
                testing::ElementsAre(1000, 22000, 60000, 2000000, 68000000));
}

TEST(BandwidthTest, AHealthyVirtualMachineRaisesNoAlarmButANarrowLinkDoes) {
    EXPECT_THAT(bandwidth::assessment_notes({}, {upload_at(37.2)}),
                testing::ElementsAre("GPU 0 upload: 37.2 GB/s, 59% of PCIe 5.0 x16 (63.0 GB/s)",
                                     "Speed: as expected for this hardware."));
    EXPECT_THAT(bandwidth::assessment_notes({}, {upload_at(3.4, starter::PcieLink{5, 1})}),
                Contains(HasSubstr("lower than expected")));
}

TEST(BandwidthTest, HalfALinkRaisesNoAlarmButFailsAHealthCheck) {
    const bandwidth::Sweep halved = upload_at(26.5, starter::PcieLink{5, 8});
    EXPECT_THAT(
        bandwidth::assessment_notes({}, {halved}),
        testing::ElementsAre(HasSubstr("could reach PCIe 5.0 x16"), HasSubstr("as expected")));
    EXPECT_NO_THROW(bandwidth::require_min_percent(40, {halved}));
    EXPECT_THROW(bandwidth::require_min_percent(50, {halved}), starter::Failure);
}

TEST(HostLink, AClaimThatCopiesOutrunIsDropped) {
    const starter::HostLink claimed = {starter::PcieLink{1, 16}, starter::PcieLink{4, 16}, ""};
    const auto limit_at = [&](double rate) {
        return starter::link_gb_per_s(starter::corrected_by_rate(claimed, rate).current)
            .value_or(0);
    };
    EXPECT_EQ(limit_at(3.4), 4);
    EXPECT_NEAR(limit_at(24), 31.5, 0.1);
    EXPECT_EQ(limit_at(50), 0);
}

TEST(BandwidthTest, NotesAvoidWhatScriptsSearchFor) {
    bandwidth::Sweep sweep = upload_at(20);
    for (const Direction direction :
         {Direction::upload, Direction::download, Direction::on_device, Direction::both_ways}) {
        sweep.direction = direction;
        EXPECT_THAT(bandwidth::assessment_notes({}, {sweep}),
                    testing::Each(testing::Not(testing::ContainsRegex(
                        "H2D|D2H|D2D|Device|Capability|32000000|Bandwidth"))));
    }
}

TEST(BandwidthTest, MinPercentFailsOrSkips) {
    EXPECT_NO_THROW(bandwidth::require_min_percent(60, {upload_at(41.5)}));
    EXPECT_THROW(bandwidth::require_min_percent(70, {upload_at(41.5)}), starter::Failure);
    EXPECT_THROW(bandwidth::require_min_percent(0, {upload_at(41.5, std::nullopt)}), starter::Skip);
    EXPECT_THROW(
        bandwidth::require_min_percent(70, {upload_at(41.5, std::nullopt), upload_at(41.5)}),
        starter::Failure);
}

}  // namespace
