package dev.beamlab.session.coders;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Message;
import com.google.protobuf.ProtocolMessageEnum;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Runs protoc on .proto files and on those they import. */
public final class ProtobufGenerator extends Generator {

  public ProtobufGenerator(List<Path> named) {
    super(named, Message.class, "protobuf(\"player.proto\")");
  }

  /** Parses and generates in two runs, so that the Java package can be set in between. */
  @Override
  void generate(Path sources, Path scratch, UnaryOperator<String> packages) throws IOException {
    Protoc protoc = new Protoc(scratch);
    Path descriptors = scratch.resolve("descriptors");
    parse(protoc, descriptors);
    FileDescriptorSet.Builder set =
        FileDescriptorSet.parseFrom(Files.readAllBytes(descriptors)).toBuilder();
    List<String> arguments =
        new ArrayList<>(List.of("--descriptor_set_in=" + descriptors, "--java_out=" + sources));
    for (FileDescriptorProto.Builder file : set.getFileBuilderList()) {
      if (file.getName().startsWith("google/protobuf/")) {
        continue;
      }
      String original =
          file.getOptions().hasJavaPackage()
              ? file.getOptions().getJavaPackage()
              : file.getPackage();
      if (!packages.apply(original).equals(original)) {
        file.getOptionsBuilder().setJavaPackage(packages.apply(original));
      }
      arguments.add(file.getName());
    }
    Files.write(descriptors, set.build().toByteArray());
    protoc.run(arguments);
  }

  /** Imports are relative to a root: the nearest directory, going up, under which all are found. */
  private void parse(Protoc protoc, Path descriptors) throws IOException {
    IllegalArgumentException first = null;
    for (Path root = files.get(0).getParent(); root != null; root = root.getParent()) {
      Path base = root;
      if (!files.stream().allMatch(file -> file.startsWith(base))) {
        continue;
      }
      List<String> arguments =
          new ArrayList<>(
              List.of(
                  "--proto_path=" + root,
                  "--proto_path=" + protoc.standardImports(),
                  "--include_imports",
                  "--descriptor_set_out=" + descriptors));
      files.forEach(file -> arguments.add(file.toString()));
      try {
        protoc.run(arguments);
        return;
      } catch (IllegalArgumentException e) {
        if (!requireNonNull(e.getMessage()).contains("File not found")) {
          throw e;
        }
        first = first == null ? e : first;
      }
    }
    throw new IllegalArgumentException(
        (first == null ? "The files have no directory in common." : first.getMessage())
            + "\nImports are looked for from the file's directory, and from each one above it.");
  }

  @Override
  boolean isSchemaType(Class<?> generated) {
    return Message.class.isAssignableFrom(generated)
        || ProtocolMessageEnum.class.isAssignableFrom(generated);
  }
}
