// Random nested records go through every pair of the formats that can hold them, and come back the same.
#include <fstream>
#include <random>

#include "base/strings.h"
#include "formats/saved_schema.h"
#include "unit/formats/typed_files.h"

namespace treefold::test {
namespace {

struct Plain {
  const char* type;
  std::vector<const char*> values;  // as JSON
};

const std::vector<Plain> kKeys = {{"string", {R"("")", R"("a \"b\"\n")", R"("\u0000é😀")", R"("null")", R"("007")"}},
                                  {"integer", {"0", "-1", "64", "9223372036854775807", "-9223372036854775808"}},
                                  {"decimal(18,2)", {"0", "1.27", "1.28", "-1.28", "-1.29", "-9999999999999999.99"}},
                                  {"date", {R"("1970-01-01")", R"("0001-01-01")", R"("9999-12-31")"}},
                                  {"boolean", {"true", "false"}},
                                  {"binary", {R"("")", R"("AP8=")"}}};

const std::vector<Plain> kOthers = {
    {"null", {"null"}},
    {"string(3)", {R"("ééé")", R"(" ")"}},
    {"decimal(38,9)", {"0.000000001", "99999999999999999999999999999.999999999", "-18446744073.709551616"}},
    {"double", {"0.1", "-0.0", "5e-324", "1.7976931348623157e308", R"("NaN")", R"("-Infinity")"}},
    {"json", {"1.0", R"("1")", R"({"a":[null,{}]})", "[]", "1e400"}},
    {"time", {R"("00:00:00")", R"("23:59:59.999999")"}},
    {"time(9)", {R"("12:00:00.000000001")"}},
    {"timestamp", {R"("0001-01-01T00:00:00.5")", R"("9999-12-31T23:59:59.999999")", R"("1969-12-31T23:59:58.25")"}},
    {"timestamp(9)", {R"("1700-01-01T00:00:00.000000001")", R"("2020-02-29T12:00:00")"}},
    {"timestamptz", {R"("2021-03-28T02:30:00+01:00")", R"("1900-01-01T00:00:00.001Z")"}}};

// Some of these have the same nearest form in Avro.
const std::vector<std::string> kNames = {"id",    "a b",  "a_b",  "a-b", "a_b_2", "1st",
                                         "größe", "名前", "住所", "x.y", "string"};

// A type, and a maker of its values as JSON.
struct Shape {
  TypePtr type;
  std::function<std::string()> value;
};

class Shapes {
 public:
  explicit Shapes(std::uint64_t seed) : bits_(seed) {}

  std::size_t below(std::size_t count) { return bits_() % count; }

  Shape record(int depth, std::size_t least_fields) {
    std::vector<Field> fields;
    std::vector<Shape> shapes;
    const std::size_t first = below(kNames.size());
    for (std::size_t left = least_fields + below(4); left > 0; --left) {
      shapes.push_back(any(depth - 1));
      fields.push_back({kNames[(first + left) % kNames.size()], shapes.back().type});
    }
    return {struct_type(fields), [fields, shapes] {
              std::vector<std::string> members;
              for (const Field& field : fields) {
                members.push_back(json_string(field.name) + ":" + shapes[members.size()].value());
              }
              return "{" + join(members, ",") + "}";
            }};
  }

  std::string several(const Shape& shape, std::size_t count) {
    std::vector<std::string> values(count);
    std::ranges::generate(values, shape.value);
    return "[" + join(values, ",") + "]";
  }

 private:
  Shape any(int depth) {
    const Shape shape = present(depth);
    return {shape.type, [this, shape] { return below(5) == 0 ? "null" : shape.value(); }};
  }

  Shape present(int depth) {
    switch (below(depth > 0 ? 6 : 2)) {
      case 0:
        return plain(kKeys[below(kKeys.size())]);
      case 1:
        return plain(kOthers[below(kOthers.size())]);
      case 2:
        return map(depth);
      case 3:
        return record(depth, 0);
      default: {
        const Shape element = any(depth - 1);
        return {array_type(element.type), [this, element] { return several(element, below(4)); }};
      }
    }
  }

  Shape plain(const Plain& plain) {
    return {type_of(plain.type), [this, &plain] { return plain.values[below(plain.values.size())]; }};
  }

  Shape map(int depth) {
    const Plain& keys = kKeys[below(kKeys.size())];
    const Shape item = any(depth - 1);
    return {map_type(type_of(keys.type), item.type), [this, &keys, item] {
              std::vector<std::string> members;
              for (const std::string key : keys.values) {
                if (below(2) == 0) members.push_back((key[0] == '"' ? key : json_string(key)) + ":" + item.value());
              }
              return "{" + join(members, ",") + "}";
            }};
  }

  std::mt19937_64 bits_;
};

class RoundTrip : public TypedFiles {
 protected:
  RoundTrip() : TypedFiles("") {}

  // JSON has no types of its own to keep, so it is told them.
  Column through(const std::string& extension, const Column& records, Shapes& random) {
    extension_ = extension;
    write(records, path(), 1 + random.below(20));
    std::ofstream(schema_path()) << write_schema(*records.type);
    const std::string options = extension.ends_with("json") ? "schema: " + spell_yaml(schema_path()) : "";
    return read(options.c_str(), Usage::everything(), std::size_t{1} << (4 + random.below(12))).records;
  }

 private:
  [[nodiscard]] std::string schema_path() const { return path() + ".yaml"; }
};

TEST_F(RoundTrip, NestedRecordsSurviveEveryPairOfFormats) {
  const std::vector<std::string> extensions = {".json", ".ndjson", ".parquet", ".avro", ".orc", ".arrow", ".arrows"};
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    Shapes random(seed);
    const Shape shape = random.record(4, 2);
    const Column records = column_from(shape.type, random.several(shape, random.below(20)));
    const std::string expected = json_of(records);
    for (const std::string& first : extensions) {
      const Column between = through(first, records, random);
      for (const std::string& second : extensions) {
        SCOPED_TRACE(fmt::format("seed {}, {} then {}", seed, first, second));
        const Column back = through(second, between, random);
        ASSERT_EQ(type_name(*back.type), type_name(*shape.type));
        ASSERT_EQ(json_of(back), expected);
      }
    }
  }
}

}  // namespace
}  // namespace treefold::test
