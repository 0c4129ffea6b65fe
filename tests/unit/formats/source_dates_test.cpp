#include <fmt/format.h>

#include "unit/formats/read_text.h"

namespace treefold {
namespace {

const std::string kDate = "{types: {d: date}}";

TEST(SourceDates, ReadsCommonSpellings) {
  std::vector<TextCase> cases;
  for (const char* spelling :
       {"2020-12-31", "31.12.2020", "31/12/2020", "12/31/2020", "12-31-2020", "2020/12/31", "20201231", "31 Dec 2020",
        "31-DEC-2020", "December 31st, 2020", "2020-12-31 00:00:00.000"}) {
    cases.push_back({fmt::format("d\n\"{}\"\n", spelling), R"({"d":"2020-12-31"})", kDate});
  }
  cases.push_back({"d\n12/31/2020 5:30 PM\n", R"({"d":"2020-12-31T17:30:00"})", "{types: {d: timestamp}}"});
  expect_outcomes("in.csv", cases);
}

TEST(SourceDates, LetsEachFieldSettleItsOrder) {
  expect_outcomes("in.csv", {
                                {"d,e\n1/2/2021,1/2/2021\n13/2/2021,1/13/2021\n",
                                 R"({"d":"2021-02-01","e":"2021-01-02"} {"d":"2021-02-13","e":"2021-01-13"})",
                                 "{types: {d: date, e: date}}"},
                                {"d\n2/2/2021\n", R"({"d":"2021-02-02"})", kDate},
                                {"d\n2021-03-04\n1/2/2021\n", "bad-value@3 d", kDate},
                                {"d\n13/2/2021\n2/13/2021\n", "bad-value@3 d", kDate},
                                {"d\n30.02.2021\n", "bad-value@2 d", kDate},
                                {"d\n31.12.20\n", "bad-value@2 d", kDate},
                                {"d\n31.12.2020 17:30\n", "bad-value@2 d", kDate},
                                {"d\n1/2/2021\n", "bad-value@2 d", "{types: {d: date}, on_error: reject, rejects: x}"},
                            });
  expect_outcomes("in.ndjson", {{R"({"a":[{"d":"1.2.2021"},{"d":"31.1.2021"}]})",
                                 R"({"a":[{"d":"2021-02-01"},{"d":"2021-01-31"}]})", "{types: {a.d: date}}"}});
}

TEST(SourceDates, FollowsDateFormat) {
  expect_outcomes("in.csv",
                  {
                      {"d,e\n01.02.21,x\n", R"({"d":"2021-02-01","e":"x"})", "{date_format: DD.MM.YY}"},
                      {"d\n2021-01-02\n", R"({"d":"2021-02-01"})", "{date_format: YYYY-DD-MM}"},
                      {"d\n1/2/2021\n1/2/2021 8:05\n", R"({"d":"2021-01-02T00:00:00"} {"d":"2021-01-02T08:05:00"})",
                       "{date_format: [MM/DD/YYYY, 'MM/DD/YYYY HH24:MI']}"},
                      {"d\n20210201\n", R"({"d":20210201})", "{date_format: YYYYMMDD}"},
                      {"d\n13/2/2021\n", "bad-value@2 d", "{types: {d: date}, date_format: MM/DD/YYYY}"},
                      {"d\n1\n", "bad-option@0", "{date_format: '%d.%m.%Y'}"},
                  });
}

}  // namespace
}  // namespace treefold
