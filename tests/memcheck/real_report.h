#pragma once

#include "core/base/machine.h"
#include "core/engine/memcheck/valgrind.h"
#include "core/launch/output.h"

#include <gtest/gtest.h>

namespace sleuth::memcheck {

/// For tests of what the installed Valgrind, launched as the product launches it, says about faulty_program.cpp.
class RealReport : public testing::Test {
protected:
    void SetUp() override {
        if (!findProgram("valgrind"))
            GTEST_SKIP() << "Valgrind is not installed";
        const Valgrind valgrind({});
        Command command{valgrind.launcher().words};
        command.words.emplace_back(FAULTY_PROGRAM);
        const Output output = runCommand(command, 300, {});
        const auto reports = valgrind.takeReports();
        ASSERT_EQ(reports.size(), 1U) << output.standardError;
        xml = reports.begin()->second;
    }

    std::string xml;
};

} // namespace sleuth::memcheck
