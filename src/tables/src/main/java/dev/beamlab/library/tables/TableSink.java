package dev.beamlab.library.tables;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.formats.Digits;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.VoidCoder;
import org.apache.beam.sdk.io.FileBasedSink;
import org.apache.beam.sdk.io.FileIO;
import org.apache.beam.sdk.io.fs.ResourceId;
import org.apache.beam.sdk.options.ValueProvider.StaticValueProvider;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.transforms.windowing.PaneInfo;
import org.apache.beam.sdk.values.PCollectionView;
import org.jspecify.annotations.Nullable;

/**
 * Writes a table's files under temporary names, which Beam then moves into place. FileIO does the
 * same, but does not show the temporary file, which must be as private as the one it replaces.
 */
final class TableSink<E> extends FileBasedSink<E, Void, E> {
  private final Target target;
  private final SerializableFunction<Digits, FileIO.Sink<E>> sinks;

  /**
   * @param digits null if the files do not depend on them, or they cannot be known
   */
  TableSink(
      Target target,
      SerializableFunction<Digits, FileIO.Sink<E>> sinks,
      @Nullable PCollectionView<Digits> digits) {
    super(
        StaticValueProvider.of(target.path().getCurrentDirectory()),
        new OneDestination<>(target, digits),
        target.compression());
    this.target = target;
    this.sinks = sinks;
  }

  @Override
  public WriteOperation<Void, E> createWriteOperation() {
    return new WriteOperation<>(this) {
      @Override
      public FileBasedSink.Writer<Void, E> createWriter() {
        return new FileWriter(this);
      }
    };
  }

  private void copyPermissions(Path temporary) throws IOException {
    PosixFileAttributeView view =
        Files.getFileAttributeView(temporary, PosixFileAttributeView.class);
    Optional<Path> replaced = view == null ? Optional.empty() : replaced();
    if (view == null || replaced.isEmpty()) {
      return;
    }
    PosixFileAttributes old = Files.readAttributes(replaced.get(), PosixFileAttributes.class);
    Set<PosixFilePermission> permissions = new HashSet<>(old.permissions());
    try {
      view.setGroup(old.group());
      view.setOwner(old.owner());
    } catch (FileSystemException notAllowed) {
      if (!view.readAttributes().group().equals(old.group())) {
        // They were given to other people than the new file's group.
        permissions.removeAll(PosixFilePermissions.fromString("---rwx---"));
      }
    }
    view.setPermissions(permissions);
  }

  private Optional<Path> replaced() throws IOException {
    Path path = Path.of(target.path().toString());
    try (Stream<Path> files = target.oneFile() ? Stream.of(path) : Files.list(path.getParent())) {
      return files
          .filter(
              file -> target.outdates(file.getFileName().toString()) && Files.isRegularFile(file))
          .findAny();
    }
  }

  private final class FileWriter extends FileBasedSink.Writer<Void, E> {
    private FileIO.@Nullable Sink<E> sink;

    FileWriter(WriteOperation<Void, E> operation) {
      super(operation, "");
    }

    @Override
    protected void prepareWrite(WritableByteChannel channel) throws IOException {
      if (target.isLocal()) {
        copyPermissions(Path.of(getOutputFile().toString()));
      }
      sink = sinks.apply(((OneDestination<E>) getDynamicDestinations()).digits());
      sink.open(channel);
    }

    @Override
    public void write(E element) throws IOException {
      requireNonNull(sink).write(element);
    }

    @Override
    protected void finishWrite() throws IOException {
      requireNonNull(sink).flush();
    }
  }

  @SuppressWarnings("NullAway") // The one value of Void is null.
  private static final class OneDestination<E> extends DynamicDestinations<E, Void, E> {
    private final Target target;
    private final @Nullable PCollectionView<Digits> digits;

    OneDestination(Target target, @Nullable PCollectionView<Digits> digits) {
      this.target = target;
      this.digits = digits;
    }

    Digits digits() {
      return digits == null ? new Digits(false) : sideInput(digits);
    }

    @Override
    public List<PCollectionView<?>> getSideInputs() {
      return digits == null ? List.of() : List.of(digits);
    }

    @Override
    public E formatRecord(E element) {
      return element;
    }

    @Override
    public Void getDestination(E element) {
      return null;
    }

    @Override
    public Void getDefaultDestination() {
      return null;
    }

    @Override
    public Coder<Void> getDestinationCoder() {
      return VoidCoder.of();
    }

    @Override
    public FilenamePolicy getFilenamePolicy(Void destination) {
      return new FilenamePolicy() {
        @Override
        public ResourceId windowedFilename(
            int shard, int count, BoundedWindow window, PaneInfo pane, OutputFileHints hints) {
          return target.file(shard, count, window, pane);
        }

        @Override
        public ResourceId unwindowedFilename(int shard, int count, OutputFileHints hints) {
          return target.file(shard, count, GlobalWindow.INSTANCE, PaneInfo.NO_FIRING);
        }
      };
    }
  }
}
