package rowpipe.functions;

/** What the two contracts' aggregates share: the walk through the groups of `fold` and `finish`. */
abstract class Aggregate extends Instance {
  private final ColumnBuilder partials = new ColumnBuilder(Type.of(Type.Kind.BINARY));
  private final Bytes partial = new Bytes();

  /** Takes the rows from `first` up to `end` into a new state, and writes that as a partial result. */
  abstract void foldRows(Column[] arguments, int first, int end, Bytes to) throws Throwable;

  abstract Object newFinalState() throws Throwable;

  abstract void merge(Object state, byte[] bytes, int start, int length) throws Throwable;

  /** Adds the state's value to the results. */
  abstract void conclude(Object state) throws Throwable;

  /** May add the value for a group that consists of these rows, and returns whether it did. */
  boolean concludeAtOnce(Column[] arguments, int first, int end) throws Throwable {
    return false;
  }

  final ColumnBuilder fold(Column groups) throws Throwable {
    partials.clear();
    for (int group = 0; group < groups.rows; group++) {
      foldGroup(groups, group);
      partials.addBytes(partial.array(), 0, partial.size());
    }
    return partials;
  }

  final void finish(Column earlier, Column groups) throws Throwable {
    Column blobs = earlier.members[0];
    for (int group = 0; group < groups.rows; group++) {
      boolean hasEarlier = earlier.length(group) > 0;
      if (!hasEarlier && concludeAtOnce(groups.members[0].members, groups.offset(group), groups.offset(group + 1))) {
        continue;
      }
      boolean hasLast = !hasEarlier || groups.length(group) > 0;
      if (hasLast) {
        foldGroup(groups, group);
      }
      Object state = newFinalState();
      for (int i = earlier.offset(group); i < earlier.offset(group + 1); i++) {
        merge(state, blobs.bytes, blobs.start(i), blobs.length(i));
      }
      if (hasLast) {
        merge(state, partial.array(), 0, partial.size());
      }
      conclude(state);
    }
  }

  private void foldGroup(Column groups, int group) throws Throwable {
    partial.clear();
    foldRows(groups.members[0].members, groups.offset(group), groups.offset(group + 1), partial);
  }
}
