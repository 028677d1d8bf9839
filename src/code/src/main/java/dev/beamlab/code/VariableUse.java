package dev.beamlab.code;

import dev.beamlab.code.KnownTypes.Fact;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * What code does with the variables that it reaches: which it changes, by any route, and which of
 * their fields it reads. It follows each variable's parts through locals, fields, calls and lambdas
 * until nothing new is learned, with no regard to order.
 */
public final class VariableUse {
  /**
   * A value that leads to a variable's objects.
   *
   * @param via the field that it was last read from
   * @param inside true if it is one of those objects, false if it is a new one that holds some
   */
  private record Part(Field variable, Field via, boolean inside) {}

  /** Where the arguments of a function go when it is not known which function it is. */
  private static final Object ANY_FUNCTION = new Object();

  private static final int MOST_PARAMETERS = 255;

  private final ReachableCode reach;
  private final Map<MethodNode, Operands> operands = new HashMap<>();

  /** By instruction, parameter, field, a method for its result, or a function for its arguments. */
  private final Map<Object, Set<Part>> flows = new HashMap<>();

  private final Map<List<?>, Set<Class<?>>> contents = new HashMap<>();
  private final Map<Field, Piece> changed = new LinkedHashMap<>();
  private final Set<Field> assigned = new HashSet<>();
  private final Set<Field> exposed = new LinkedHashSet<>();
  private final Set<Field> escaped = new HashSet<>();
  private final Set<Field> read = new HashSet<>();
  private Piece current = new Piece("", null);
  private boolean learned;

  public VariableUse(ReachableCode reach) {
    this.reach = reach;
    learned = reach.touchesVariables();
    while (learned) {
      learned = false;
      reach.methods().forEach(this::scan);
      for (Field variable : reach.variables()) {
        // What such a function has captured is part of the variable.
        Set<Part> captured =
            union(List.of(Set.of(new Part(variable, variable, true)), at(ANY_FUNCTION)));
        current = new Piece(variable.getDeclaringClass().getName(), "lambda$");
        reach.functionsIn(variable).forEach(function -> call(function, List.of(), captured));
      }
    }
  }

  /** The session variables whose values it changes, each with a piece that does. */
  public Map<Field, Piece> changed() {
    return changed;
  }

  /** Whether it gives a static field another object, outside the initializer of its class. */
  public boolean assigns(Field variable) {
    return assigned.contains(variable);
  }

  /**
   * The session variables that it hands to methods of a library which are not known to keep them.
   */
  public Set<Field> exposed() {
    return exposed;
  }

  /** Whether what it takes from a field, static or not, goes where it cannot be followed. */
  public boolean escapes(Field field) {
    return escaped.contains(field);
  }

  /** Whether it reads this instance field of any object that it got from a variable. */
  public boolean reads(Field field) {
    return read.contains(field);
  }

  private void scan(MethodNode method, ClassNode type) {
    current = new Piece(type.name, Holders.isHolder(type.name) ? method.name : null);
    for (AbstractInsnNode at : method.instructions) {
      int opcode = at.getOpcode();
      if (at instanceof FieldInsnNode access) {
        access(access, method);
      } else if (at instanceof MethodInsnNode call) {
        call(call, method);
      } else if (at instanceof InvokeDynamicInsnNode made) {
        List<Set<Part>> captured = arguments(method, at, Type.getArgumentCount(made.desc));
        MethodInsnNode function = ReachableCode.function(made);
        escape(union(captured));
        if (function != null) {
          flow(at, call(function, captured, union(List.of(at(List.of(at)), at(ANY_FUNCTION)))));
        }
      } else if (opcode == Opcodes.AALOAD) {
        flow(at, as(true, below(method, at, 1)));
      } else if (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE) {
        change(below(method, at, 2), Class::isArray);
        hold(operands(method).below(at, 2), escape(below(method, at, 0)));
      } else if (opcode == Opcodes.ARETURN || opcode == Opcodes.ATHROW) {
        // A getter gives its result to whoever has the object, and that is followed already.
        boolean getter =
            (method.access & Opcodes.ACC_STATIC) == 0
                && at.getPrevious() instanceof FieldInsnNode field
                && field.getOpcode() == Opcodes.GETFIELD
                && field.getPrevious() instanceof VarInsnNode self
                && self.var == 0;
        flow(method, getter ? below(method, at, 0) : escape(below(method, at, 0)));
      }
    }
  }

  private void access(FieldInsnNode access, MethodNode method) {
    Field field = reach.field(access).orElse(null);
    Object key = field == null ? access.owner + "." + access.name : field;
    int opcode = access.getOpcode();
    if (opcode == Opcodes.PUTFIELD || opcode == Opcodes.PUTSTATIC) {
      flow(key, escape(below(method, access, 0)));
    } else {
      flow(access, at(key));
    }
    if (opcode == Opcodes.PUTFIELD) {
      change(
          below(method, access, 1),
          type -> field == null || field.getDeclaringClass().isAssignableFrom(type));
    } else if (opcode == Opcodes.GETFIELD) {
      for (Part owner : below(method, access, 0)) {
        Field via = Objects.requireNonNullElse(field, owner.via);
        read.add(via);
        flow(access, Set.of(new Part(owner.variable, via, true)));
      }
    } else if (field != null && opcode == Opcodes.GETSTATIC) {
      flow(access, Set.of(new Part(field, field, true)));
    } else if (field != null && !method.name.equals("<clinit>")) {
      assigned.add(field);
      if (Holders.isVariable(field)) {
        changed.putIfAbsent(field, current);
      }
    }
  }

  private void call(MethodInsnNode call, MethodNode method) {
    int count = Operands.count(call);
    List<Set<Part>> arguments = arguments(method, call, count);
    flow(call, call(call, arguments, Set.of()));
    if (count > 0 && reach.libraryOwner(call).isPresent()) {
      if (call.getOpcode() != Opcodes.INVOKESTATIC) {
        hold(operands(method).below(call, count - 1), union(arguments.subList(1, count)));
      }
      // A library calls a function that it is given with the contents of the other arguments.
      for (int i = 0; i < count; i++) {
        for (AbstractInsnNode maker : operands(method).below(call, count - 1 - i)) {
          List<Set<Part>> others = new ArrayList<>(arguments);
          others.set(i, Set.of());
          flow(
              List.of(maker),
              maker instanceof InvokeDynamicInsnNode ? as(true, union(others)) : Set.of());
        }
      }
    }
  }

  /**
   * Follows a call into its targets, and gives its result. {@code rest} fills further arguments.
   */
  private Set<Part> call(MethodInsnNode call, List<Set<Part>> first, Set<Part> rest) {
    List<Set<Part>> arguments = new ArrayList<>(first);
    arguments.addAll(Collections.nCopies(rest.isEmpty() ? 2 : MOST_PARAMETERS, rest));
    Set<Part> result = new HashSet<>();
    for (MethodNode target : reach.targets(call)) {
      List<AbstractInsnNode> parameters = operands(target).parameters();
      // A reference to a constructor has no object yet.
      int skipped = call.getOpcode() == Opcodes.NOP && call.name.equals("<init>") ? 1 : 0;
      for (int i = skipped; i < Math.min(parameters.size(), arguments.size()); i++) {
        flow(parameters.get(i), arguments.get(i - skipped));
      }
      result.addAll(at(target));
    }
    Class<?> owner = reach.libraryOwner(call).orElse(null);
    if (call.itf
        && (owner == null
            || owner.isAnnotationPresent(FunctionalInterface.class)
            || owner.getPackageName().endsWith(".transforms"))) {
      flow(ANY_FUNCTION, escape(union(arguments.subList(1, arguments.size()))));
    }
    if (owner != null) {
      result.addAll(callLibrary(owner, call, arguments));
    }
    return Type.getReturnType(call.desc).getSort() >= Type.ARRAY ? result : Set.of();
  }

  private Set<Part> callLibrary(Class<?> owner, MethodInsnNode call, List<Set<Part>> arguments) {
    String member = call.name + call.desc;
    Set<Part> all = escape(union(arguments));
    boolean isStatic = call.getOpcode() == Opcodes.INVOKESTATIC;
    boolean forEffect =
        call.desc.endsWith("V")
            || (call.getNext() != null && call.getNext().getOpcode() == Opcodes.POP);
    Fact fact = KnownTypes.which(owner, member, Fact.KEEPS, Fact.CHANGES, Fact.SETS);
    if (KnownTypes.is(owner, member, Fact.FILLS)) {
      change(arguments.get(1), VariableUse::isMutable);
    }
    // A container's static methods make new ones.
    if (isStatic
        && ((fact == Fact.CHANGES && !KnownTypes.is(owner, "", Fact.CHANGES))
            || (fact != Fact.KEEPS && forEffect))) {
      change(arguments.get(call.name.equals("arraycopy") ? 2 : 0), VariableUse::isMutable);
    } else if (!isStatic
        && (fact == Fact.CHANGES
            || (fact == Fact.SETS && (forEffect || call.desc.endsWith("Z"))))) {
      change(arguments.get(0), type -> isMutable(type) && mayGive(type, owner));
    } else if (fact != Fact.KEEPS) {
      Set<Part> handed = KnownTypes.isKit(owner) ? isStatic ? Set.of() : arguments.get(0) : all;
      handed.stream()
          .filter(
              part ->
                  has(
                      part,
                      Fingerprint.QUICK,
                      type -> !KnownTypes.isKit(owner) || owner.isAssignableFrom(type)))
          .forEach(part -> exposed.add(part.variable));
    }
    Fact result = KnownTypes.which(owner, member, Fact.COPIES, Fact.WRAPS);
    if (result == Fact.COPIES) {
      return as(false, all);
    } else if (call.desc.endsWith(")Ljava/lang/Object;")) {
      // A generic method gives back an element, or an argument.
      return as(true, all);
    }
    return union(List.of(as(false, all), isStatic && result == null ? Set.of() : arguments.get(0)));
  }

  private void change(Set<Part> parts, Predicate<Class<?>> target) {
    parts.stream()
        .filter(
            part ->
                part.inside
                    && (has(part, Fingerprint.QUICK, target) || has(part, Long.MAX_VALUE, target)))
        .forEach(part -> changed.putIfAbsent(part.variable, current));
  }

  /** What a variable holds now rules out a change to an object of any other class. */
  private boolean has(Part part, long mostObjects, Predicate<Class<?>> type) {
    return Holders.isVariable(part.variable)
        && contents
            .computeIfAbsent(
                List.of(part.variable, mostObjects),
                unused -> {
                  StateWalk walk = new StateWalk(mostObjects);
                  walk.fingerprint(Holders.valueOf(part.variable));
                  return walk.types();
                })
            .stream()
            .anyMatch(type);
  }

  private static boolean isMutable(Class<?> type) {
    Fact told = StateWalk.form(type).told();
    return told == Fact.TEXT
        ? KnownTypes.is(type, "", Fact.CHANGES)
        : told == null && !type.isHidden() && !type.isEnum() && !type.isRecord();
  }

  /** Whether an object of this class is an {@code owner}, or has a view that is, as a map has. */
  private static boolean mayGive(Class<?> type, Class<?> owner) {
    boolean container = Map.class.isAssignableFrom(type) || Collection.class.isAssignableFrom(type);
    boolean view =
        owner.isAssignableFrom(NavigableSet.class)
            || owner == Map.Entry.class
            || Iterator.class.isAssignableFrom(owner);
    return owner.isAssignableFrom(type)
        || (container && view)
        || (type.isArray() && owner == List.class);
  }

  /** Notes that whatever these instructions gave now holds these parts. */
  private void hold(Set<AbstractInsnNode> makers, Set<Part> parts) {
    for (AbstractInsnNode maker : makers) {
      flow(maker, as(false, parts));
      if (maker instanceof FieldInsnNode access) {
        reach.field(access).ifPresent(field -> flow(field, as(false, parts)));
      }
    }
  }

  private Set<Part> escape(Set<Part> parts) {
    parts.forEach(part -> escaped.add(part.via));
    return parts;
  }

  private void flow(Object to, Set<Part> parts) {
    if (to instanceof AbstractInsnNode maker && givesText(maker)) {
      return;
    }
    learned |=
        !parts.isEmpty() && flows.computeIfAbsent(to, unused -> new HashSet<>()).addAll(parts);
  }

  /** Text leads nowhere, and as a key it would make every map seem to hold the variable. */
  private static boolean givesText(AbstractInsnNode maker) {
    String text = "Ljava/lang/String;";
    return (maker instanceof FieldInsnNode field && field.desc.equals(text))
        || (maker instanceof MethodInsnNode call && call.desc.endsWith(")" + text))
        || (maker.getNext() instanceof TypeInsnNode cast
            && cast.getOpcode() == Opcodes.CHECKCAST
            && cast.desc.equals("java/lang/String"));
  }

  private Set<Part> at(Object place) {
    return Set.copyOf(flows.getOrDefault(place, Set.of()));
  }

  private List<Set<Part>> arguments(MethodNode method, AbstractInsnNode call, int count) {
    List<Set<Part>> arguments = new ArrayList<>();
    for (int depth = count - 1; depth >= 0; depth--) {
      arguments.add(below(method, call, depth));
    }
    return arguments;
  }

  private Set<Part> below(MethodNode method, AbstractInsnNode instruction, int depth) {
    return union(operands(method).below(instruction, depth).stream().map(this::at).toList());
  }

  private Operands operands(MethodNode method) {
    return operands.computeIfAbsent(method, Operands::new);
  }

  private static Set<Part> as(boolean inside, Set<Part> parts) {
    Set<Part> same = new HashSet<>();
    parts.forEach(part -> same.add(new Part(part.variable, part.via, inside)));
    return same;
  }

  private static Set<Part> union(List<Set<Part>> all) {
    Set<Part> union = new HashSet<>();
    all.forEach(union::addAll);
    return union;
  }
}
