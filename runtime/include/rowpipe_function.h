/* Functions for rowpipe in C, C++ or any language that can export a C function. See docs/native-functions.md.
 *
 *     ROWPIPE_EXPORT int add_one(rowpipe_call* call) {
 *       const rowpipe_column* x = &call->arguments[0];
 *       for (uint32_t row = 0; row < call->rows; ++row) call->result->values.integers[row] = x->values.integers[row] + 1;
 *       rowpipe_copy_nulls(call->result, x);
 *       return 0;
 *     }
 *
 * A library may also export `int NAME_open(rowpipe_call*)` and `int NAME_close(rowpipe_call*)`, which run before and
 * after the calls of each instance. Each returns 0, or else fails the query. Calls never overlap.
 */
#ifndef ROWPIPE_FUNCTION_H
#define ROWPIPE_FUNCTION_H

#include <stddef.h>
#include <stdint.h>

#define ROWPIPE_FUNCTION_VERSION 1

#ifdef __cplusplus
#define ROWPIPE_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define ROWPIPE_EXPORT __attribute__((visibility("default")))
#endif

/* Tells rowpipe which layout the library was built for. */
ROWPIPE_EXPORT __attribute__((weak)) const uint32_t rowpipe_function_version = ROWPIPE_FUNCTION_VERSION;

/* Each type, and where its values are. */
enum rowpipe_type {
  ROWPIPE_VOID = 0,                 /* always NULL */
  ROWPIPE_BOOLEAN = 1,              /* booleans */
  ROWPIPE_TINYINT = 2,              /* integers */
  ROWPIPE_SMALLINT = 3,             /* integers */
  ROWPIPE_INT = 4,                  /* integers */
  ROWPIPE_BIGINT = 5,               /* integers */
  ROWPIPE_FLOAT = 6,                /* reals */
  ROWPIPE_DOUBLE = 7,               /* reals */
  ROWPIPE_DECIMAL = 8,              /* wide: times ten to the scale */
  ROWPIPE_STRING = 9,               /* offsets and bytes, with no NUL at the end */
  ROWPIPE_VARCHAR = 10,             /* offsets and bytes */
  ROWPIPE_CHAR = 11,                /* offsets and bytes, with no padding */
  ROWPIPE_BINARY = 12,              /* offsets and bytes */
  ROWPIPE_DATE = 13,                /* integers: days since 1970 */
  ROWPIPE_TIMESTAMP = 14,           /* wide: nanoseconds since 1970, with no zone */
  ROWPIPE_INTERVAL_YEAR_MONTH = 15, /* integers: months */
  ROWPIPE_INTERVAL_DAY_TIME = 16,   /* wide: nanoseconds */
  ROWPIPE_ARRAY = 17,               /* offsets into one member */
  ROWPIPE_MAP = 18,                 /* offsets into two members: the keys and the values */
  ROWPIPE_STRUCT = 19,              /* a member for each field, with the same rows */
  ROWPIPE_UNIONTYPE = 20            /* a member of TINYINT tags, then one for each alternative, with the same rows */
};

/* A signed number of 128 bits. */
typedef struct rowpipe_wide {
  uint64_t low;
  int64_t high;
} rowpipe_wide;

/* A column of a batch. It and its memory belong to rowpipe, and last until the function returns.
 * A result starts with room for every row, and with each row zero or empty and not NULL. */
typedef struct rowpipe_column {
  uint32_t type;      /* A rowpipe_type. */
  uint32_t precision; /* A DECIMAL's digits, or a VARCHAR's or CHAR's length. */
  uint32_t scale;
  uint32_t rows;
  const char* name;  /* Of a STRUCT's field, and otherwise empty. */
  uint8_t* validity; /* A bit for each row, lowest first, clear for NULL. An argument with no NULL may have none. */
  union {
    uint8_t* booleans;
    int64_t* integers;
    double* reals;
    rowpipe_wide* wide;
    char* bytes;
  } values;          /* That of a NULL row has no meaning. */
  uint32_t* offsets; /* Row r has the bytes, or the members' rows, from offsets[r] up to offsets[r + 1]. */
  struct rowpipe_column* members;
  uint32_t member_count;

  /* For a result that has offsets: how many bytes or items have been appended, and how many there is room for. */
  uint32_t used;
  uint32_t capacity;
  /* Makes `capacity` at least this, or ends the query. It may move the bytes, and all the memory of the members. */
  void (*reserve)(struct rowpipe_column* column, size_t capacity);
} rowpipe_column;

typedef struct rowpipe_call {
  uint32_t rows; /* 0 in open and close. In open, an argument that is a constant has one row, and others have none. */
  uint32_t argument_count;
  const rowpipe_column* arguments;
  rowpipe_column* result;
  void* state; /* The function's own. It starts as NULL, and is kept from open to close. */
  /* Copies why the function fails, and which row from 0 is to blame, or ROWPIPE_NO_ROW. Return what it returns. */
  int (*fail)(struct rowpipe_call* call, int64_t row, const char* message);
} rowpipe_call;

#define ROWPIPE_NO_ROW (-1)

static inline int rowpipe_is_null(const rowpipe_column* column, uint32_t row) {
  return column->validity && !((column->validity[row / 8] >> (row % 8)) & 1);
}

static inline void rowpipe_set_null(rowpipe_column* result, uint32_t row) {
  result->validity[row / 8] &= (uint8_t)~(1U << (row % 8));
}

/* Makes each row NULL that is NULL in the argument. */
static inline void rowpipe_copy_nulls(rowpipe_column* result, const rowpipe_column* argument) {
  if (!argument->validity) return;
  for (uint32_t at = 0; at < (argument->rows + 7) / 8; ++at) result->validity[at] &= argument->validity[at];
}

/* How many bytes, elements or entries a row has. One that is NULL has none. */
static inline uint32_t rowpipe_length(const rowpipe_column* column, uint32_t row) {
  return column->offsets[row + 1] - column->offsets[row];
}

static inline const char* rowpipe_bytes(const rowpipe_column* column, uint32_t row) {
  return column->values.bytes + column->offsets[row];
}

/* Adds elements or entries to a row of an ARRAY or MAP, and returns the first one's row in the members.
 * Append to rows in their order, any number of times to each. */
static inline uint32_t rowpipe_append_items(rowpipe_column* result, uint32_t row, size_t count) {
  const uint32_t first = result->used;
  if (count > result->capacity - first) result->reserve(result, count > UINT32_MAX ? count : first + count);
  result->offsets[row + 1] = result->used = first + (uint32_t)count;
  return first;
}

/* The same for a row of text or BINARY. Returns where to write the bytes, which holds until the next append. */
static inline char* rowpipe_append_bytes(rowpipe_column* result, uint32_t row, size_t count) {
  const uint32_t first = rowpipe_append_items(result, row, count);
  return result->values.bytes + first;
}

#endif
