package dev.beamlab.evaluator;

import dev.beamlab.code.Holders;
import java.util.Arrays;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Decides whether an edit can be made in place. The JVM would also accept new generic types,
 * annotations and static initializers, but it and Beam would go on using the old ones.
 */
final class Shape {
  private Shape() {}

  static boolean same(byte[] before, byte[] after) {
    return Arrays.equals(of(before), of(after));
  }

  /** Whether a snippet's holder has lambdas or anonymous classes, which a step may be using. */
  static boolean holdsFunctions(byte[] holder) {
    ClassNode type = new ClassNode();
    new ClassReader(holder).accept(type, ClassReader.SKIP_CODE);
    return type.nestMembers != null
        || type.methods.stream().anyMatch(method -> method.name.startsWith("lambda$"));
  }

  /** Whether the code differs only in which generation of other declarations it refers to. */
  static boolean sameButForGenerations(byte[] before, byte[] after) {
    return Arrays.equals(ageless(before), ageless(after));
  }

  private static byte[] ageless(byte[] bytes) {
    Remapper names =
        new Remapper(Opcodes.ASM9) {
          @Override
          public String map(String name) {
            return Holders.isSnippet(name) ? Holders.key(name) + Holders.userNames(name) : name;
          }
        };
    ClassWriter writer = new ClassWriter(0);
    new ClassReader(bytes).accept(new ClassRemapper(writer, names), ClassReader.SKIP_DEBUG);
    return writer.toByteArray();
  }

  private static byte[] of(byte[] bytes) {
    ClassNode type = new ClassNode();
    new ClassReader(bytes).accept(type, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    type.innerClasses.clear();
    for (MethodNode method : type.methods) {
      if (!method.name.equals("<clinit>")) {
        method.instructions.clear();
      }
      if (method.visibleAnnotations != null) {
        // The session reads an option's default afresh each time.
        method.visibleAnnotations.removeIf(
            annotation -> annotation.desc.startsWith("Lorg/apache/beam/sdk/options/Default$"));
      }
    }
    ClassWriter writer = new ClassWriter(0);
    type.accept(writer);
    return writer.toByteArray();
  }
}
