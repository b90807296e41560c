package rowpipe.functions;

import java.util.ArrayList;
import java.util.List;

/** One call site of a function, on one thread. Its constructor does the work of `open`. */
abstract class Instance {
  /** The pairs of the answer to `open`. */
  final List<String> facts = new ArrayList<>();
  /** Empty at the start of each request. A row in it after `open` is the call's constant value. */
  ColumnBuilder results;
  /** The row in hand, from 1, or 0. */
  int blamed;

  void close() throws Throwable {}

  /** A scalar or table function. */
  abstract static class Called extends Instance {
    abstract void call(Column[] arguments, int rows) throws Throwable;
  }
}
