// The edges of each family. The plain cases are the examples in the function table.
#include <gtest/gtest.h>

#include "unit/expr/compute.h"

namespace treefold::test {
namespace {

TEST(Functions, ArithmeticIsExactOrAnError) {
  expect_values({
      {"0.1 + 0.2 = 0.3", "true"},
      {"9223372036854775807 + 1", "data: 9223372036854775807 + 1 overflows integer"},
      {"9223372036854775807 + 0.5", "9223372036854775807.5"},
      {"4294967296 * 4294967296", "data: 4294967296 * 4294967296 overflows integer"},
      {"CAST(2 AS decimal(38,9)) * CAST(3 AS decimal(38,9))", "6"},
      {"99999999999999999999999999999999999999 + 1", "data: 99999999999999999999999999999999999999 + 1 overflows"},
      {"1 - 0.0000000000000000000001", "0.9999999999999999999999"},
      {"(-9223372036854775807 - 1) % -1", "0"},
      {"ABS(-9223372036854775807 - 1)", "data: the result for -9223372036854775808 is out of range"},
      {"9223372036854775807 % 0.25", "0"},
      {"1e308 * 10", "data: 1e+308 * 10 overflows double"},
      {"SQRT(-1)", "data: SQRT(-1) has no finite value"},
      {"LOG(0, 5)", "data: LOG(0, 5) has no finite value"},
      {"TO_FLOAT('NaN') = TO_FLOAT('NaN') AND TO_FLOAT('NaN') > 1e308 AND -0e0 = 0", "true"},
  });
}

TEST(Functions, RoundHalfAwayFromZero) {
  expect_values({
      {"ARRAY(ROUND(-2.5), ROUND(9.99, 1), ROUND(1250, -2), ROUND(1.5, 5), ROUND(5.5, -99))", "[-3,10,1300,1.5,0]"},
      {"ARRAY(ROUND(2.675e0, 2), ROUND(-0.4e0), ROUND(1250e0, -2), ROUND(1e300, 2))", "[2.68,0,1300,1e+300]"},
      {"ARRAY(CEIL(-0.5), FLOOR(-0.5e0), CEIL(1e-300), TRUNC(199, -2))", "[0,-1,1,100]"},
      {"ROUND(9223372036854775807, -1)", "data: the result for 9223372036854775807 is out of range"},
      {"ARRAY(TO_INTEGER(-2.5), TO_INTEGER('2.9', 1), TO_INTEGER(' 1e2 '))", "[-3,2,100]"},
      {"TO_INTEGER('12 apples')", "data: '12 apples' is not a number"},
      {"TO_DECIMAL('0.1234567891')", "data: '0.1234567891' would lose digits"},
      {"TRY_CAST('' AS integer)", "null"},
  });
}

TEST(Functions, TextCountsCharacters) {
  expect_values({
      {"ARRAY(SUBSTR('añob', 0, 2), SUBSTR('añob', -9), SUBSTR('año', 9), SUBSTR('año', 2, -1))",
       R"(["añ","añob","",""])"},
      {"ARRAY(LPAD('äöü', 2), RPAD('ä', 4, 'éè'), LPAD('a', -1), LPAD('a', 3, ''))", R"(["äö","äéèé","","a"])"},
      {"LPAD('a', 9223372036854775807)", "data: the text would pass 1 GiB"},
      {"TRIM('éèaéè', 'é')", R"("èaéè")"},
      {"ARRAY(INSTR('ñaña', 'a', 1, 2), INSTR('ñaña', 'ñ', -1, 2), INSTR('aa', 'a', 3), INSTR('a', 'a', -2))",
       "[4,1,0,0]"},
      {"ARRAY(NULL || NULL, '' || NULL, 1.50 || TRUE)", R"([null,"","1.50true"])"},
      {"REPLACESTR(1, 'abbbbc', 'ab', 'bc', '*')", R"("*bb*")"},
      {"REPLACECHR(0, 'ÄaäB', 'äb', '_!')", R"("_a__")"},
      {"ARRAY(SPLIT('', ','), SPLIT('añ', ''), SPLIT('a--b--', '--'))", R"([[""],["a","ñ"],["a","b",""]])"},
      {"CHR(55296)", "data: 55296 is not the code of a character"},
  });
}

TEST(Functions, MatchPatterns) {
  expect_values({
      {"ARRAY('ñ' LIKE '_', 'a' LIKE 'a%a', 'a.b' LIKE '%.%', 'ab' LIKE '._', '' LIKE '%')",
       "[true,false,true,false,true]"},
      {"ARRAY('5%' LIKE '5!%' ESCAPE '!', '55' LIKE '5!%' ESCAPE '!', 'a' LIKE NULL)", "[true,false,null]"},
      {"ARRAY('a.b(c' LIKE 'a._(%', 'axb(c' LIKE 'a._(%', 'a_ñ' LIKE '_!__' ESCAPE '!')", "[true,false,true]"},
      {"REG_MATCH('ab1', '[a-z]+')", "false"},
      {"ARRAY(REG_EXTRACT('a1', '[0-9]'), REG_EXTRACT('a', '(x)?a'), REG_EXTRACT('a1', '([0-9])', 1, 1))",
       R"(["1",null,null])"},
      {"REG_EXTRACT('a', 'a', 1)", "data: the pattern 'a' has no group 1"},
      {R"(ARRAY(REG_REPLACE('ñb', '', '-'), REG_REPLACE('aaa', '^a', ''), REG_REPLACE('aaa', '(a)', '\$\1', 2)))",
       R"(["-ñ-b-","aa","$a$aa"])"},
  });
}

TEST(Functions, ReadAndWriteDates) {
  expect_values({
      {"TO_CHAR(TIMESTAMP '1969-12-31 00:05:09.25', 'YY Q MONTH DDD DAY HH12:MI:SS.MS AM \"at\" US')",
       R"("69 4 December 365 Wednesday 12:05:09.250 AM at 250000")"},
      {"TO_DATE('1 OCT 20 12:30:00.5 am', 'DD MON YY HH:MI:SS.US AM')", R"("2020-10-01T00:30:00.500")"},
      {"TO_CHAR(TIMESTAMP '0007-01-02 00:00:01.000002', 'YYYY DDD SSSSS NS')", R"("0007 002 00001 000002000")"},
      {"TO_CHAR(DATE '-0044-03-15', 'YYYY-MM')", R"("-044-03")"},
      {"TO_DATE('2020-03-05 11:07', 'yyyy-MM-dd HH:mm')",
       "data: '2020-03-05 11:07' is not a date in the format 'yyyy-MM-dd HH:mm'; MM is the month in any letter case"},
      {"TO_DATE(20201001, 'YYYYMMDD')", R"("2020-10-01")"},
      {"TO_DATE('1.10.20', 'DD.MM.YYYY')", "data: '1.10.20' is not a date in the format 'DD.MM.YYYY'"},
      {"ARRAY(IS_DATE('10:61', 'HH24:MI'), IS_DATE('Mon 2020-10-01', 'DY YYYY-MM-DD'), IS_DATE('2021 366', 'YYYY "
       "DDD'))",
       "[false,false,false]"},
      {"TO_CHAR(DATE '2020-10-01', 'YYYY-XX')", "mapping: the date format 'YYYY-XX' has no code at 'XX'"},
  });
}

TEST(Functions, ComputeWithDates) {
  expect_values({
      {"ADD_TO_DATE(DATE '2020-02-29', 'YYYY', -1)", R"("2019-02-28")"},
      {"ADD_TO_DATE(DATE '1970-01-01', 'SS', -1)", R"("1969-12-31T23:59:59")"},
      {"ADD_TO_DATE(DATE '2020-01-01', 'MM', 9223372036854775807)", "data: the date is out of range"},
      {"ADD_TO_DATE(DATE '2020-01-01', 'DD', 0.5)", "mapping: 0.5 would lose digits"},
      {"ROUND(DATE_DIFF('1997-01-01', '1997-03-29 12:00', 'MM'), 6)", "-2.919355"},
      {"SET_DATE_PART(DATE '2020-01-31', 'MM', 2)", "data: setting this part to 2 gives a date that does not exist"},
      {"MAKE_DATE_TIME(2021, 2, 29)", "data: setting this part to 29"},
      {"MAKE_DATE_TIME(1960, 3, 4, 12, 30)", R"("1960-03-04T12:30:00")"},
      {"MAKE_DATE_TIME(1970, 1, 1, -1)", "data: setting this part to -1"},
      {"SET_DATE_PART(TIMESTAMP '1960-01-31 10:00', 'DD', 5)", R"("1960-01-05T10:00:00")"},
      {"TRUNC(TIMESTAMP '1969-11-15 10:20:30', 'Q')", R"("1969-10-01T00:00:00")"},
      {"TRUNC(TIMESTAMP '2020-11-15 10:20:30')", R"("2020-11-15T00:00:00")"},
      {"GET_DATE_PART('2020-10-01T01:00:00+02:00', 'DD')", "30"},
  });
}

TEST(Functions, BuildNestedValues) {
  expect_values({
      {"ARRAY()", "[]"},
      {"ARRAY(1, NULL) = ARRAY(1.0, NULL)", "true"},
      {"STRUCT(1 AS a, 2 AS b)['B']", "2"},
      {"STRUCT(1 AS a, 2 AS a)", "mapping: STRUCT has 'a' twice"},
      {"MAP('a', 1, 'a', 2)", "data: the key 'a' comes twice"},
      {"MAP(NULL, 1)", "data: a map's key is null"},
      {R"(PARSE_JSON(' {"a": 1, "b": 0.10000000000000000001 } ')['b'])", "0.10000000000000000001"},
      {"PARSE_JSON('[1,')", "data: "},
      {"SIZE(PARSE_JSON('[[], null]'))", "2"},
      {"TO_JSON(STRUCT('x' AS a), TRUE)", R"("{\n  \"a\": \"x\"\n}")"},
  });
}

}  // namespace
}  // namespace treefold::test
