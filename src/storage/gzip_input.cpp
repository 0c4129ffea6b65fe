#include "storage/gzip_input.h"

#include <isa-l/igzip_lib.h>

#include "base/vec.h"

namespace treefold {
namespace {

class Inflating final : public InputStream {
 public:
  Inflating(std::unique_ptr<InputStream> input, std::function<Error(std::string_view)> damaged)
      : input_(std::move(input)), damaged_(std::move(damaged)) {
    isal_inflate_init(&state_);
  }

  std::size_t read(std::span<char> out) override {
    out = out.first(std::min<std::size_t>(out.size(), std::numeric_limits<std::uint32_t>::max()));
    state_.next_out = reinterpret_cast<std::uint8_t*>(out.data());
    state_.avail_out = static_cast<std::uint32_t>(out.size());
    while (state_.avail_out > 0 && (is_in_member_ || begin_member())) {
      const bool has_input = refill();
      const std::uint32_t room = state_.avail_out;
      check(isal_inflate(&state_));
      is_in_member_ = state_.block_state != ISAL_BLOCK_FINISH;
      if (is_in_member_ && !has_input && state_.avail_out == room) throw damaged_("it ends too soon");
    }
    return out.size() - state_.avail_out;
  }

 private:
  static constexpr std::size_t kInputBytes = std::size_t{128} << 10;

  // Says whether there is any input.
  bool refill() {
    if (state_.avail_in > 0) return true;
    state_.next_in = reinterpret_cast<std::uint8_t*>(buffer_.data());
    state_.avail_in = static_cast<std::uint32_t>(input_->read(buffer_));
    return state_.avail_in > 0;
  }

  bool begin_member() {
    if (!refill()) {
      // Even no text takes some bytes when it is compressed.
      if (!has_members_) throw damaged_("it is empty");
      return false;
    }
    if (has_members_ && *state_.next_in == 0) return skip_padding();
    isal_inflate_reset(&state_);
    constexpr std::uint8_t kFirstByteOfGzip = 0x1F;
    if (*state_.next_in == kFirstByteOfGzip) {
      read_header();
    } else {
      state_.crc_flag = ISAL_ZLIB;  // which some programs write, and call gzip
    }
    return has_members_ = is_in_member_ = true;
  }

  // Tapes and some transfers fill a file's last block with zeros.
  bool skip_padding() {
    for (; refill(); state_.avail_in = 0) {
      if (std::ranges::any_of(std::span(state_.next_in, state_.avail_in), std::identity()))
        throw damaged_("it has other bytes after its end");
    }
    return false;
  }

  // isal_inflate would do this too, but forgets the header's flags where it spans two buffers.
  void read_header() {
    isal_gzip_header header{};
    isal_gzip_header_init(&header);
    state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    while (check(isal_read_gzip_header(&state_, &header)) != ISAL_DECOMP_OK) {
      if (!refill()) throw damaged_("it ends too soon");
    }
  }

  int check(int status) const {
    if (status == ISAL_INCORRECT_CHECKSUM) throw damaged_("its checksum is wrong");
    if (status == ISAL_INVALID_WRAPPER || status == ISAL_UNSUPPORTED_METHOD || status == ISAL_NEED_DICT)
      throw damaged_("its header is wrong");
    if (status < 0) throw damaged_("a block cannot be inflated");
    return status;
  }

  std::unique_ptr<InputStream> input_;
  std::function<Error(std::string_view)> damaged_;
  Bytes buffer_ = Bytes(kInputBytes);
  inflate_state state_{};
  bool is_in_member_ = false;
  bool has_members_ = false;
};

}  // namespace

std::unique_ptr<InputStream> inflating(std::unique_ptr<InputStream> input,
                                       std::function<Error(std::string_view reason)> damaged) {
  return std::make_unique<Inflating>(std::move(input), std::move(damaged));
}

}  // namespace treefold
