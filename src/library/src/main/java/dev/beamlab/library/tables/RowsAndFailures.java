package dev.beamlab.library.tables;

import dev.beamlab.library.records.RecordCoder;
import dev.beamlab.library.tables.TableSource.Outcomes;
import java.util.Objects;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.WithFailures;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TupleTagList;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.jspecify.annotations.Nullable;

/** A read that gives the rows which do not fit as a second output. */
final class RowsAndFailures<T>
    extends PTransform<PBegin, WithFailures.Result<PCollection<T>, BadRow>> {
  private static final Coder<BadRow> BAD_ROWS = RecordCoder.of(TypeDescriptor.of(BadRow.class));

  private final TableRead<T> read;

  RowsAndFailures(TableRead<T> read) {
    super(read.getName());
    this.read = read;
  }

  @Override
  public WithFailures.Result<PCollection<T>, BadRow> expand(PBegin input) {
    Plan plan = read.plan();
    SchemaCoder<T> coder = read.coder(plan);
    Outcomes<KV<@Nullable T, @Nullable BadRow>> either =
        new Outcomes<>(
            KvCoder.of(NullableCoder.of(coder), NullableCoder.of(BAD_ROWS)),
            fields -> KV.of(RecordCoder.make(coder, fields), null),
            failure -> KV.of(null, failure));
    Separate<T> separate = new Separate<>();
    PCollectionTuple outputs =
        input
            .apply("Read", Read.from(new TableSource<>(read.pattern, plan, either)))
            .apply(
                "SeparateFailures",
                ParDo.of(separate)
                    .withOutputTags(separate.rows, TupleTagList.of(separate.failures)));
    return WithFailures.Result.of(
        outputs.get(separate.rows).setCoder(coder),
        outputs.get(separate.failures).setCoder(BAD_ROWS));
  }

  private static final class Separate<T> extends DoFn<KV<@Nullable T, @Nullable BadRow>, T> {

    final TupleTag<T> rows = new TupleTag<>("rows");
    final TupleTag<BadRow> failures = new TupleTag<>("failures");

    @ProcessElement
    public void process(ProcessContext context) {
      T row = context.element().getKey();
      if (row != null) {
        context.output(row);
      } else {
        context.output(failures, Objects.requireNonNull(context.element().getValue()));
      }
    }
  }
}
