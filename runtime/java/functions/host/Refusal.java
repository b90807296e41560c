package rowpipe.functions;

/** Something that the host finds wrong with a function. The message is all that the user needs. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  Refusal(String message) {
    super(message);
  }
}
