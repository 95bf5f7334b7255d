#include "imaging/preflight.h"

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <ranges>

// These need <cstdio> first, and each other in this order.
#include <jpeglib.h>
//
#include <jerror.h>

namespace bocage::imaging {
namespace {

// libjpeg reports errors only by a jump, so no object with a destructor may be on the way.
[[noreturn]] void Abort(j_common_ptr decoder) {
  std::longjmp(*static_cast<std::jmp_buf*>(decoder->client_data), 1);
}

void AbortOnMissingData(j_common_ptr decoder, int /*level*/) {
  const int code = decoder->err->msg_code;
  if (code == JWRN_HIT_MARKER || code == JWRN_JPEG_EOF || code == JWRN_MUST_RESYNC ||
      code == JWRN_HUFF_BAD_CODE) {
    Abort(decoder);
  }
}

bool ReadsToTheEnd(jpeg_decompress_struct& decoder, std::string_view jpeg) {
  std::jmp_buf on_error;
  decoder.client_data = &on_error;
  if (setjmp(on_error) != 0) return false;
  jpeg_create_decompress(&decoder);
  jpeg_mem_src(&decoder, reinterpret_cast<const unsigned char*>(jpeg.data()), jpeg.size());
  jpeg_read_header(&decoder, TRUE);
  decoder.scale_denom = 8;
  jpeg_start_decompress(&decoder);
  JSAMPARRAY row = decoder.mem->alloc_sarray(reinterpret_cast<j_common_ptr>(&decoder), JPOOL_IMAGE,
                                             decoder.output_width * decoder.output_components, 1);
  while (decoder.output_scanline < decoder.output_height) jpeg_read_scanlines(&decoder, row, 1);
  for (int c = 0; c < decoder.num_components; ++c) {
    const bool was_scanned = decoder.comp_info[c].quant_table != nullptr;
    // For each coefficient of a progressive file, how many of its bits are yet to come.
    const bool is_refined =
        decoder.coef_bits == nullptr || std::ranges::count(decoder.coef_bits[c], 0) == DCTSIZE2;
    if (!was_scanned || !is_refined) return false;
  }
  return true;
}

// The sum of the steps that libjpeg derives from Table K.1 of the JPEG standard.
int SumOfSteps(int quality) {
  constexpr std::array<int, DCTSIZE2> kLuminance = {
      16, 11, 10, 16, 24,  40,  51,  61,  12, 12, 14, 19, 26,  58,  60,  55,
      14, 13, 16, 24, 40,  57,  69,  56,  14, 17, 22, 29, 51,  87,  80,  62,
      18, 22, 37, 56, 68,  109, 103, 77,  24, 35, 55, 64, 81,  104, 113, 92,
      49, 64, 78, 87, 103, 121, 120, 101, 72, 92, 95, 98, 112, 100, 103, 99};
  const int percent = jpeg_quality_scaling(quality);
  int sum = 0;
  for (const int step : kLuminance) sum += std::clamp((step * percent + 50) / 100, 1, 255);
  return sum;
}

}  // namespace

std::optional<int> QualityOfTables(std::string_view segment) {
  while (!segment.empty()) {
    const uint32_t header = NumberAt(segment, 0, 1);
    const size_t step_bytes = header >> 4 == 0 ? 1 : 2;
    const size_t table_bytes = 1 + DCTSIZE2 * step_bytes;
    if (segment.size() < table_bytes) break;
    if ((header & 0xf) == 0) {
      int sum = 0;
      for (size_t at = 1; at < table_bytes; at += step_bytes)
        sum += static_cast<int>(
            std::min(NumberAt(segment, at, step_bytes, /*big_endian=*/true), 255U));
      return std::ranges::min(std::views::iota(1, 101), {},
                              [&](int quality) { return std::abs(SumOfSteps(quality) - sum); });
    }
    segment.remove_prefix(table_bytes);
  }
  return std::nullopt;
}

bool HasEveryRow(std::string_view jpeg) {
  jpeg_error_mgr errors{};
  jpeg_decompress_struct decoder{.err = jpeg_std_error(&errors)};
  errors.error_exit = Abort;
  errors.emit_message = AbortOnMissingData;
  const bool whole = ReadsToTheEnd(decoder, jpeg);
  jpeg_destroy_decompress(&decoder);
  return whole;
}

}  // namespace bocage::imaging
