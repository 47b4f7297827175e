#include "core/engine/memcheck/xml.h"
#include "tests/memcheck/real_report.h"

#include <gmock/gmock.h>

#include <random>

namespace sleuth::memcheck {
namespace {

using testing::ElementsAre;

std::vector<std::string> kindsIn(const ValgrindLog& log) {
    std::vector<std::string> kinds;
    for (const Entry& entry : log.entries)
        if (const auto* error = std::get_if<ReportedError>(&entry.content))
            kinds.push_back(error->kind);
    return kinds;
}

std::string document(int protocol, const std::string& body) {
    return "<?xml version=\"1.0\"?>\n<valgrindoutput>\n<protocolversion>" + std::to_string(protocol) +
           "</protocolversion>\n" + body + "<status><state>FINISHED</state></status></valgrindoutput>";
}

TEST_F(RealReport, EveryCutKeepsExactlyTheErrorsThatWereWhole) {
    const ValgrindLog whole = parseValgrindXml(xml);
    const std::vector<std::string> kinds = kindsIn(whole);
    ASSERT_THAT(kinds, ElementsAre("UninitCondition", "UninitCondition", "InvalidRead", "InvalidWrite"));
    EXPECT_TRUE(whole.finished);
    EXPECT_EQ(whole.damage, "");

    std::mt19937 random(1);
    for (int trial = 0; trial < 300; ++trial) {
        const std::string cut = xml.substr(0, random() % xml.find("FINISHED"));
        long closed = 0;
        for (std::size_t at = 0; (at = cut.find("</error>", at)) != std::string::npos; ++at)
            ++closed;
        const ValgrindLog log = parseValgrindXml(cut);
        ASSERT_EQ(kindsIn(log), std::vector(kinds.begin(), kinds.begin() + closed)) << cut.size();
        ASSERT_FALSE(log.finished);
        ASSERT_NE(log.damage, "");
    }
}

TEST_F(RealReport, DamageNeverCostsTheErrorsBeforeIt) {
    const std::size_t firstErrorEnd = xml.find("</error>") + 8;
    std::mt19937 random(2);
    for (int trial = 0; trial < 300; ++trial) {
        std::string damaged = xml;
        for (int count = 0; count < 3; ++count)
            damaged[firstErrorEnd + random() % (xml.size() - firstErrorEnd)] = static_cast<char>(random());
        ASSERT_EQ(kindsIn(parseValgrindXml(damaged)).at(0), "UninitCondition");
    }
}

TEST(ValgrindXml, KnowsProtocolsFourToSixOnly) {
    for (int protocol = 1; protocol <= 8; ++protocol)
        EXPECT_EQ(parseValgrindXml(document(protocol, "")).hasKnownProtocol(), protocol >= 4 && protocol <= 6);
}

TEST(ValgrindXml, KeepsAnUnknownKindAndSkipsUnknownElements) {
    const ValgrindLog log = parseValgrindXml(document(6, R"(
        <novelty><error><kind>Nested</kind></error></novelty>
        <error><tid>3</tid><kind>FdBadClose</kind><fd>7</fd>
          <xwhat><text>Closed &lt;twice&gt;</text><extra/></xwhat>
          <stack><frame><obj>/lib/a.so</obj><fn>f</fn><dir>/src</dir><file>a.c</file><line>9</line></frame></stack>
          <xauxwhat><text>Opened</text></xauxwhat><stack><frame><fn>g</fn></frame></stack>
        </error>)"));
    ASSERT_THAT(kindsIn(log), ElementsAre("FdBadClose"));
    const auto& error = std::get<ReportedError>(log.entries[0].content);
    EXPECT_EQ(log.entries[0].thread, 3);
    EXPECT_EQ(error.text, "Closed <twice>");
    EXPECT_EQ(error.stack, (Stack{{"f", "/src/a.c", 9, "/lib/a.so"}}));
    ASSERT_EQ(error.remarks.size(), 1U);
    EXPECT_EQ(error.remarks[0].text, "Opened");
    EXPECT_EQ(error.remarks[0].stack, Stack{{"g"}});
}

TEST(ValgrindXml, AnUnclosedSummaryAfterTheEndLosesNothing) {
    const ValgrindLog log = parseValgrindXml(document(
        6, "<error><kind>InvalidRead</kind></error><status><state>FINISHED</state></status><still_reachable>"));
    EXPECT_THAT(kindsIn(log), ElementsAre("InvalidRead"));
    EXPECT_TRUE(log.finished);
}

TEST(ValgrindXml, BytesThatXmlForbidsDoNotEndTheReading) {
    const ValgrindLog log =
        parseValgrindXml(document(4, "<error><kind>\x1b \xff \xed\xa0\x80 \xc3\xa9</kind></error>"));
    EXPECT_THAT(kindsIn(log), ElementsAre("? ? ??? \xc3\xa9"));
    EXPECT_TRUE(log.finished);
}

TEST(ValgrindXml, OtherTextIsNoReport) {
    std::string deep = "<valgrindoutput>";
    for (int depth = 0; depth < 100'000; ++depth)
        deep += "<a>";
    for (const std::string& text : {std::string(), std::string("==1== Memcheck"), deep,
                                    std::string("<html><protocolversion>4</protocolversion></html>")}) {
        const ValgrindLog log = parseValgrindXml(text);
        EXPECT_FALSE(log.hasKnownProtocol());
        EXPECT_NE(log.damage, "");
    }
}

} // namespace
} // namespace sleuth::memcheck
