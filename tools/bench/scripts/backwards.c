// Hive's reverse(), for UTF-8.
#include <rowpipe_function.h>

ROWPIPE_EXPORT int backwards(rowpipe_call* call) {
  const rowpipe_column* text = &call->arguments[0];
  for (uint32_t row = 0; row < call->rows; ++row) {
    const char* from = rowpipe_bytes(text, row);
    uint32_t end = rowpipe_length(text, row);
    char* to = rowpipe_append_bytes(call->result, row, end);
    while (end > 0 && (from[end - 1] & 0x80) == 0) *to++ = from[--end];
    while (end > 0) {
      uint32_t start = end - 1;
      while (start > 0 && (from[start] & 0xc0) == 0x80) --start;
      *to++ = from[start];
      for (uint32_t at = start + 1; at < end; ++at) *to++ = from[at];
      end = start;
    }
  }
  rowpipe_copy_nulls(call->result, text);
  return 0;
}
