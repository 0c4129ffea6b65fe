#include "formats/orc/footer.h"

#include "base/varint.h"
#include "formats/typed/typed_reader.h"

namespace treefold {
namespace {

// The numbers of fields, as orc_proto.proto has them.
constexpr std::uint64_t kTailFooter = 2;
constexpr std::uint64_t kFooterWriter = 9;
constexpr std::uint64_t kFooterEncryption = 10;
constexpr std::uint64_t kFooterCalendar = 11;
constexpr std::uint64_t kEncryptionVariants = 3;
constexpr std::uint64_t kVariantRoot = 1;
constexpr std::uint64_t kPostscriptFooterLength = 1;
constexpr std::uint64_t kPostscriptCompression = 2;

constexpr std::uint64_t kJavaWriter = 0;
constexpr std::uint64_t kHybridCalendar = 1;
constexpr std::uint64_t kGregorianCalendar = 2;

struct ProtoField {
  std::uint64_t number = 0;
  std::uint64_t value = 0;   // of a number
  std::string_view content;  // of a message
  std::string_view encoded;  // all of it
};

std::uint64_t take_proto_number(std::string_view& bytes) {
  if (const auto number = take_varint(bytes, 64)) return *number;
  throw DamagedFile("its footer is damaged");
}

std::vector<ProtoField> proto_fields(std::string_view message) {
  std::vector<ProtoField> fields;
  while (!message.empty()) {
    const char* const begin = message.data();
    const std::uint64_t tag = take_proto_number(message);
    const std::uint64_t form = tag & 7U;  // 0 for a number, 2 for a length and bytes, 1 and 5 for 8 and 4 bytes
    ProtoField field{.number = tag >> 3U, .value = form == 0 || form == 2 ? take_proto_number(message) : 0};
    field.content = message.substr(0, form == 0 ? 0 : form == 2 ? field.value : form == 1 ? 8 : 4);
    message.remove_prefix(field.content.size());
    field.encoded = {begin, message.data()};
    fields.push_back(field);
  }
  return fields;
}

std::string proto_number(std::uint64_t number, std::uint64_t value) {
  std::string bytes(1, static_cast<char>(number << 3U));
  put_varint(std::back_inserter(bytes), value);
  return bytes;
}

std::vector<ProtoField> proto_fields(std::span<const ProtoField> holder, std::uint64_t number) {
  std::vector<ProtoField> fields;
  for (const ProtoField& message : holder) {
    if (message.number == number) std::ranges::copy(proto_fields(message.content), std::back_inserter(fields));
  }
  return fields;
}

}  // namespace

OrcFooter::OrcFooter(std::string_view tail) {
  const std::vector<ProtoField> footer = proto_fields(proto_fields(tail), kTailFooter);
  std::uint64_t writer = kJavaWriter;
  std::uint64_t calendar = 0;
  for (const ProtoField& field : footer) {
    if (field.number == kFooterWriter) writer = field.value;
    if (field.number == kFooterCalendar) calendar = field.value;
  }
  // Where the file does not say, only Java has ever counted so.
  has_hybrid_calendar = calendar == kHybridCalendar || (calendar != kGregorianCalendar && writer == kJavaWriter);
  for (const ProtoField& field : proto_fields(proto_fields(footer, kFooterEncryption), kEncryptionVariants)) {
    if (field.number == kVariantRoot) encrypted_columns.push_back(field.value);
  }
}

// A field that follows a message is a part of it, and a compressed footer may have a further chunk that is not.
std::string with_gregorian_calendar(std::string_view end) {
  const std::size_t length = static_cast<unsigned char>(end.back());
  const std::string_view footer_end = end.substr(0, end.size() - 1 - length);
  const std::vector<ProtoField> postscript = proto_fields(end.substr(footer_end.size(), length));
  std::string added = proto_number(kFooterCalendar, kGregorianCalendar);
  const auto says_compressed = [](const ProtoField& field) {
    return field.number == kPostscriptCompression && field.value != 0;
  };
  if (std::ranges::any_of(postscript, says_compressed))
    added.insert(0, {static_cast<char>((2 * added.size()) + 1), 0, 0});
  std::string changed;
  for (const ProtoField& field : postscript) {
    changed += field.number == kPostscriptFooterLength ? proto_number(field.number, field.value + added.size())
                                                       : std::string(field.encoded);
  }
  return std::string(footer_end) + added + changed + static_cast<char>(changed.size());
}

}  // namespace treefold
