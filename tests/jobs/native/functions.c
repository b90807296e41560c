/* Native functions, good and bad. It is built both as C99 and as C++. */
#include <rowpipe_function.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void copy(const rowpipe_column* from, uint32_t row, rowpipe_column* to, uint32_t place) {
  const uint32_t type = from->type;
  if (rowpipe_is_null(from, row)) {
    rowpipe_set_null(to, place);
  } else if (type == ROWPIPE_BOOLEAN) {
    to->values.booleans[place] = from->values.booleans[row];
  } else if (type == ROWPIPE_FLOAT || type == ROWPIPE_DOUBLE) {
    to->values.reals[place] = from->values.reals[row];
  } else if (type == ROWPIPE_DECIMAL || type == ROWPIPE_TIMESTAMP || type == ROWPIPE_INTERVAL_DAY_TIME) {
    to->values.wide[place] = from->values.wide[row];
  } else if (type >= ROWPIPE_STRING && type <= ROWPIPE_BINARY) {
    memcpy(rowpipe_append_bytes(to, place, rowpipe_length(from, row)), rowpipe_bytes(from, row),
           rowpipe_length(from, row));
  } else if (type == ROWPIPE_ARRAY || type == ROWPIPE_MAP) {
    for (uint32_t item = from->offsets[row]; item < from->offsets[row + 1]; ++item) {
      const uint32_t added = rowpipe_append_items(to, place, 1);
      for (uint32_t at = 0; at < from->member_count; ++at) copy(&from->members[at], item, &to->members[at], added);
    }
  } else if (from->member_count > 0) {
    for (uint32_t at = 0; at < from->member_count; ++at) copy(&from->members[at], row, &to->members[at], place);
  } else {
    to->values.integers[place] = from->values.integers[row];
  }
}

ROWPIPE_EXPORT int same(rowpipe_call* call) {
  for (uint32_t row = 0; row < call->rows; ++row) copy(&call->arguments[0], row, call->result, row);
  return 0;
}

ROWPIPE_EXPORT int scaled_open(rowpipe_call* call) {
  if (call->arguments[1].rows == 0) return call->fail(call, ROWPIPE_NO_ROW, "the factor must be a constant");
  call->state = malloc(sizeof(int64_t));
  *(int64_t*)call->state = call->arguments[1].values.integers[0];
  printf("opened\n");
  return 0;
}

ROWPIPE_EXPORT int scaled(rowpipe_call* call) {
  for (uint32_t row = 0; row < call->rows; ++row) {
    call->result->values.integers[row] = call->arguments[0].values.integers[row] * *(int64_t*)call->state;
  }
  return 0;
}

ROWPIPE_EXPORT int scaled_close(rowpipe_call* call) {
  free(call->state);
  printf("closed\n");
  return 0;
}

static int descend(volatile char* above) {
  volatile char page[4096] = {1};
  return *above ? descend(page) + page[1] : 0;
}

/* Goes wrong at the number 3000, in the way that its second argument picks. It gives an ARRAY<TINYINT>. */
ROWPIPE_EXPORT int faulty(rowpipe_call* call) {
  rowpipe_column* result = call->result;
  for (uint32_t row = 0; row < call->rows; ++row) {
    const uint32_t item = rowpipe_append_items(result, row, 2);
    char start = 1;
    if (call->arguments[0].values.integers[row] != 3000) continue;
    switch (call->arguments[1].values.integers[row]) {
      case 0:
        return call->fail(call, row, "it is not to my taste");
      case 1:
        result->members[0].values.integers[item + 1] = 128;
        break;
      case 2:
        result->offsets[row + 1] = 1;
        break;
      case 3:
        result->offsets[row + 1] = 1U << 30;
        break;
      case 4:
        rowpipe_set_null(result, row);
        break;
      case 5:
        return 7;
      case 6:
        result->offsets = NULL;
        return 0;
      case 7:
        return *(volatile int*)call->state;
      case 8:
        return descend(&start);
      case 9:
        exit(3);
      default:
        rowpipe_append_items(result, row, (size_t)-1);
    }
  }
  return 0;
}
