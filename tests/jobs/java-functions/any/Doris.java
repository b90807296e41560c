import java.io.*;
import java.math.*;
import java.time.*;
import java.util.*;

public class Doris {
  public static class Echo {
    public Boolean evaluate(Boolean value) { return value; }
    public Byte evaluate(Byte value) { return value; }
    public Short evaluate(Short value) { return value; }
    public Integer evaluate(Integer value) { return value; }
    public Long evaluate(Long value) { return value; }
    public Float evaluate(Float value) { return value; }
    public Double evaluate(Double value) { return value; }
    public BigDecimal evaluate(BigDecimal value) { return value; }
    public String evaluate(String value) { return value; }
    public byte[] evaluate(byte[] value) { return value; }
    public LocalDate evaluate(LocalDate value) { return value; }
    public LocalDateTime evaluate(LocalDateTime value) { return value; }
    public ArrayList<Object> evaluate(ArrayList<Object> value) { return value; }
    public HashMap<Object, Object> evaluate(HashMap<Object, Object> value) { return value; }
  }

  /** The other classes that Doris allows. */
  public static class Next {
    public Date evaluate(Date day) { return new Date(day.getYear(), day.getMonth(), day.getDate() + 1); }
    public org.joda.time.DateTime evaluate(org.joda.time.DateTime time) { return time.plusDays(1); }
    public BigInteger evaluate(BigInteger number) { return number.add(BigInteger.ONE); }
    public int evaluate(int number) { return number + 1; }
  }

  public static class Count {
    private int calls;

    public Integer evaluate(Integer step) { return calls += step; }
  }

  public static class Words {
    public ArrayList<String> evaluate(String text) {
      return text == null ? null : new ArrayList<>(Arrays.asList(text.split(" ")));
    }
  }

  /** Right only after a merge, which sorts its values. */
  public static class Median {
    public static class State {
      List<Long> values = new ArrayList<>();
    }

    public State create() { return new State(); }

    public void destroy(State state) { state.values = null; }

    public void add(State state, Long value) {
      if (value != null) {
        state.values.add(value);
      }
    }

    public void serialize(State state, DataOutputStream out) throws IOException {
      out.writeInt(state.values.size());
      for (long value : state.values) {
        out.writeLong(value);
      }
    }

    public void deserialize(State state, DataInputStream in) throws IOException {
      for (int count = in.readInt(); count > 0; count--) {
        state.values.add(in.readLong());
      }
    }

    public void merge(State state, State other) {
      state.values.addAll(other.values);
      Collections.sort(state.values);
    }

    public Long getValue(State state) {
      return state.values.isEmpty() ? null : state.values.get(state.values.size() / 2);
    }
  }
}
