package dev.beamlab.library.tables;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.elements.Column;
import dev.beamlab.library.elements.Columns;
import dev.beamlab.library.formats.AvroSink;
import dev.beamlab.library.formats.Digits;
import dev.beamlab.library.formats.ParquetSink;
import dev.beamlab.library.formats.RowSink;
import dev.beamlab.library.formats.Stored;
import dev.beamlab.library.formats.XlsxSink;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.io.FileIO;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.windowing.DefaultTrigger;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.jspecify.annotations.Nullable;

/** Puts elements into Parquet files, Avro files or workbooks. */
record TypedFormat<T>(FileKind kind, Columns declared, List<Column> columns, String path)
    implements Serializable {

  private List<Stored> stored() {
    return Stored.columns(
        columns.stream()
            .map(column -> Schema.Field.of(column.name(), column.type()))
            .collect(Schema.toSchema()));
  }

  /** What a first pass finds, so that every shard has the same types and they fit every value. */
  @Nullable PCollectionView<Digits> digits(PCollection<T> input) {
    if (!kind.isTyped()
        || input.isBounded() != PCollection.IsBounded.BOUNDED
        || stored().stream().noneMatch(Stored::hasDigits)) {
      return null;
    }
    return input
        .apply(
            "AllWindows",
            Window.<T>into(new GlobalWindows())
                .triggering(DefaultTrigger.of())
                .discardingFiredPanes())
        .apply("CountDigits", Combine.globally(new CountDigits<>(this)).asSingletonView());
  }

  FileIO.Sink<T> sink(Digits digits) {
    return new FileIO.Sink<>() {
      private transient @Nullable OutputStream out;
      private transient @Nullable RowSink rows;

      @Override
      public void open(WritableByteChannel channel) throws IOException {
        // Beam closes the channel.
        out =
            new BufferedOutputStream(
                CloseShieldOutputStream.wrap(Channels.newOutputStream(channel)));
        rows =
            switch (kind) {
              case PARQUET -> ParquetSink.open(out, stored(), digits);
              case AVRO -> AvroSink.open(out, stored(), digits);
              default -> XlsxSink.open(out, stored());
            };
      }

      @Override
      public void write(T element) throws IOException {
        @Nullable Object[] row = Format.values(declared, columns, element);
        try {
          requireNonNull(rows).write(kind.isTyped() ? row : PlainValues.all(row, columns, true));
        } catch (IllegalArgumentException e) {
          throw new Misfit(String.valueOf(e.getMessage())).at(path);
        }
      }

      @Override
      public void flush() throws IOException {
        requireNonNull(rows).finish();
        requireNonNull(out).flush();
      }
    };
  }

  private static final class CountDigits<T> extends Combine.CombineFn<T, Digits, Digits> {
    private final TypedFormat<T> format;
    private transient @Nullable List<Stored> stored;

    CountDigits(TypedFormat<T> format) {
      List<Stored> all = format.stored();
      this.format =
          new TypedFormat<>(
              format.kind,
              format.declared,
              IntStream.range(0, format.columns.size())
                  .filter(i -> all.get(i).hasDigits())
                  .mapToObj(format.columns::get)
                  .toList(),
              format.path);
    }

    @Override
    public Digits createAccumulator() {
      return new Digits(true);
    }

    @Override
    public Digits addInput(Digits digits, T element) {
      if (stored == null) {
        stored = format.stored();
      }
      @Nullable Object[] row = Format.values(format.declared, format.columns, element);
      for (int i = 0; i < row.length; i++) {
        digits.add(stored.get(i), row[i]);
      }
      return digits;
    }

    @Override
    public Digits mergeAccumulators(Iterable<Digits> parts) {
      Digits all = createAccumulator();
      parts.forEach(all::addAll);
      return all;
    }

    @Override
    public Digits extractOutput(Digits digits) {
      return digits;
    }

    @Override
    public Coder<Digits> getAccumulatorCoder(CoderRegistry registry, Coder<T> input) {
      return SerializableCoder.of(Digits.class);
    }

    @Override
    public Coder<Digits> getDefaultOutputCoder(CoderRegistry registry, Coder<T> input) {
      return SerializableCoder.of(Digits.class);
    }
  }
}
