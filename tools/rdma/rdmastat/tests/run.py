# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Runs every test_*.py here and prints TAP. Usage: run.py BUILD_DIR [PATTERN]"""
import os
import sys
import unittest


class Tap(unittest.TestResult):
    def startTest(self, test):
        super().startTest(test)
        self.reported = len(self.errors), len(self.failures)

    def stopTest(self, test):
        problems = self.errors[self.reported[0]:] + self.failures[self.reported[1]:]
        for case, trace in problems:
            for line in f"{case}\n{trace}".splitlines():
                print("#", line)
        name = test.id().split(".")[-1].removeprefix("test_").replace("_", " ")
        print("not ok" if problems else "ok", self.testsRun, "rdmastat:", name, flush=True)


os.environ["RDMASTAT_BUILD"] = os.path.abspath(sys.argv[1])
loader = unittest.TestLoader()
loader.testNamePatterns = sys.argv[2:] or None
suite = loader.discover(os.path.dirname(os.path.abspath(__file__)))
print(f"TAP version 13\n1..{suite.countTestCases()}")
sys.exit(not suite.run(Tap()).wasSuccessful())
