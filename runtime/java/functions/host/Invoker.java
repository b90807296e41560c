package rowpipe.functions;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.stream.IntStream;

/** Calls a user's method through a handle, which the JVM compiles with the method. */
final class Invoker {
  private final Method method;
  private final MethodHandle handle;
  private final int[] primitives;

  Invoker(Method method) throws IllegalAccessException {
    this.method = method;
    method.setAccessible(true);
    MethodHandle direct = MethodHandles.lookup().unreflect(method).asFixedArity();
    if (Modifier.isStatic(method.getModifiers())) {
      direct = MethodHandles.dropArguments(direct, 0, Object.class);
    }
    Class<?>[] parameters = method.getParameterTypes();
    handle = direct.asType(MethodType.genericMethodType(parameters.length + 1))
        .asSpreader(Object[].class, parameters.length);
    primitives = IntStream.range(0, parameters.length).filter(i -> parameters[i].isPrimitive()).toArray();
  }

  Object call(Object target, Object... arguments) throws Throwable {
    for (int position : primitives) {
      if (arguments[position] == null) {
        throw new Refusal(method.getName() + " takes a primitive " + method.getParameterTypes()[position]
            + ", which cannot be NULL");
      }
    }
    return handle.invokeExact(target, arguments);
  }

  static <T> Constructor<T> constructor(Class<T> type) {
    try {
      Constructor<T> constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      if (Modifier.isAbstract(type.getModifiers())) {
        throw new Refusal("class " + type.getName() + " is abstract");
      }
      return constructor;
    } catch (NoSuchMethodException absent) {
      throw new Refusal("class " + type.getName() + " has no constructor without arguments");
    }
  }

  static <T> T create(Class<T> type) throws ReflectiveOperationException {
    return constructor(type).newInstance();
  }

  /** The public method of this name. */
  static Method named(Class<?> type, String name) {
    for (Method method : type.getMethods()) {
      if (method.getName().equals(name) && !method.isBridge()) {
        return method;
      }
    }
    throw new Refusal("class " + type.getName() + " has no public method " + name);
  }
}
